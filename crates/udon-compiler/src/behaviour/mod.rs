//! Judges one behaviour as a whole, and works out what it offers to Unity, the network and other programs.

mod attributes;
mod declarations;
mod entries;
mod fields;
mod plain;

use foldhash::HashSet;

pub(crate) use entries::Entry;
pub(crate) use fields::Field;

use crate::diagnostic::Problem;
use crate::ir::{NetworkCall, Site, SyncMode};
use crate::rules::Rule;
use crate::symbols::{ClassId, Form, MemberId, World};
use crate::syntax::Modifiers;

pub(crate) struct Contract {
    pub class: ClassId,
    pub sync_mode: SyncMode,
    pub update_order: i32,
    pub fields: Vec<Field>,
    /// In declaration order, with the tests.
    pub entries: Vec<Entry>,
    pub network_calls: Vec<NetworkCall>,
    pub problems: Vec<Problem>,
    /// The files that it is made from.
    pub files: HashSet<u32>,
    /// Whether its code has anything to do with plain types. If not, it takes no `object` for one.
    pub uses_objects: bool,
}

struct Judge<'w, 'a> {
    world: &'w World<'a>,
    /// The members of the class and of its bases, the topmost first.
    members: Vec<MemberId>,
    /// The first declarations of the methods that it calls on other behaviours.
    remote: HashSet<MemberId>,
    /// The plain types and interfaces whose declarations have been judged.
    checked: HashSet<ClassId>,
    named: HashSet<ClassId>,
    contract: Contract,
}

/// The faults in the declarations of these plain types.
pub(crate) fn judge_plain(world: &World, behaviour: ClassId, classes: &[ClassId]) -> Vec<Problem> {
    let mut judge = Judge::new(world, behaviour);
    classes.iter().for_each(|class| judge.check_plain(*class));
    judge.contract.problems
}

pub(crate) fn judge(world: &World, class: ClassId) -> Contract {
    let (lineage, mut judge) = (world.lineage(class), Judge::new(world, class));
    judge.members = lineage.iter().flat_map(|class| &world[*class].members).copied().collect();
    lineage.iter().for_each(|above| judge.check_class(*above, class));
    judge.read_class_attributes();
    judge.bind_code(&lineage);
    judge.collect_fields();
    judge.collect_entries();
    judge.contract
}

impl<'w, 'a> Judge<'w, 'a> {
    fn new(world: &'w World<'a>, class: ClassId) -> Self {
        let (sync_mode, update_order, fields, entries, network_calls, problems, files, uses_objects) =
            Default::default();
        let contract =
            Contract { class, sync_mode, update_order, fields, entries, network_calls, problems, files, uses_objects };
        Self {
            world,
            members: Vec::new(),
            remote: HashSet::default(),
            checked: HashSet::default(),
            named: HashSet::default(),
            contract,
        }
    }

    fn report(&mut self, rule: &'static Rule, site: Site, message: impl Into<String>) {
        self.contract.problems.push(Problem::new(rule, site, message));
    }

    fn unsupported(&mut self, site: Site, what: &str) {
        self.contract.problems.push(Problem::unsupported(site, what));
    }

    /// Binds every member, and each static method and member of a plain type that they reach.
    fn bind_code(&mut self, lineage: &[ClassId]) {
        let world = self.world;
        let mut pending = Vec::new();
        for &id in &self.members {
            match world[id].form {
                _ if world[id].modifiers.has(Modifiers::CONST) => {
                    self.contract.problems.extend(world.constant(id).err().flatten())
                }
                // A static field is refused where it is used.
                Form::Field { .. } | Form::Accessor { backing: Some(_), .. } if world[id].is_static() => {}
                Form::Property { .. } => {}
                _ => pending.push(id),
            }
        }
        let mut seen: HashSet<MemberId> = pending.iter().copied().collect();
        while let Some(id) = pending.pop() {
            let body = world.body(id);
            self.contract.problems.extend_from_slice(&body.problems);
            self.contract.files.extend(&body.uses.files);
            self.check_types_of(id);
            self.remote.extend(body.uses.remote.iter().map(|id| world.root(*id)));
            pending.extend(body.uses.statics.iter().filter(|id| seen.insert(**id)));
        }
        // A nested class can call private methods from another behaviour's program.
        let mut nested: Vec<ClassId> = lineage.iter().flat_map(|class| world[*class].nested()).collect();
        while let Some(class) = nested.pop() {
            let callable = world[class].members.iter().filter(|id| world[**id].is_callable());
            self.remote.extend(callable.flat_map(|id| &world.body(*id).uses.remote).map(|id| world.root(*id)));
            nested.extend(world[class].nested());
        }
    }
}
