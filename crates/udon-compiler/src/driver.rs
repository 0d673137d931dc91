//! Runs the stages, on all cores.

use std::panic::{AssertUnwindSafe, catch_unwind};

use foldhash::HashSet;
use rayon::prelude::*;
use scenewright_udon_api::Api;

use crate::diagnostic::Problem;
use crate::ir::Site;
use crate::limits::STACK_BYTES;
use crate::symbols::{Class, ClassId, World};
use crate::syntax::{Modifiers, TypeForm, TypeKind};
use crate::{BUILTINS, Behaviour, Compilation, Diagnostic, Locator, Options, Output, Source, TestMethod};
use crate::{backend, behaviour, code_page, lower, near_misses, optimise, rules, syntax, tuples, unrun_tests};

const OWN_SOURCES: [&str; 10] = [
    BUILTINS,
    include_str!("library.cs"),
    include_str!("library/delegates.cs"),
    include_str!("library/arrays.cs"),
    include_str!("library/objects.cs"),
    include_str!("library/sequences.cs"),
    include_str!("library/list.cs"),
    include_str!("library/queues.cs"),
    include_str!("library/tables.cs"),
    include_str!("library/sorting.cs"),
];
const ALWAYS_DEFINED: [&str; 2] = ["COMPILER_UDONSHARP", "UDONSHARP"];

/// A behaviour, with the problems that concern it.
type Judged = (Behaviour, Vec<Problem>);

pub fn compile(sources: &[Source], api: &Api, options: &Options) -> Compilation {
    let locator = Locator::new(sources);
    // The pool is our own for the sake of its deep stacks.
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(sources.len().max(1));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    let run = |pool: rayon::ThreadPool| {
        contained(Site::default(), || pool.install(|| compile_all(sources, api, options, &locator)))
    };
    let failure = |error| {
        Problem::new(&rules::INTERNAL, Site::default(), format!("The compiler could not start its threads: {error}"))
    };
    let (judged, problems) = pool.map_err(failure).and_then(run).unwrap_or_else(|problem| (Vec::new(), vec![problem]));
    gather(judged, problems, &locator)
}

/// A fault in the compiler becomes a diagnostic, and spares the process that hosts it.
fn contained<T>(site: Site, work: impl FnOnce() -> T) -> Result<T, Problem> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Problem::new(&rules::INTERNAL, site, "The compiler failed here"))
}

fn compile_all(sources: &[Source], api: &Api, options: &Options, locator: &Locator) -> (Vec<Judged>, Vec<Problem>) {
    let symbols = options.defines.iter().cloned().chain(ALWAYS_DEFINED.map(String::from)).collect();
    let texts: Vec<&str> =
        sources.iter().map(|source| source.text.as_str()).chain(OWN_SOURCES).chain([tuples::SOURCE.as_str()]).collect();
    let mut names = vec![Vec::new(); texts.len()];
    let parsed =
        names.par_iter_mut().enumerate().map(|(file, names)| syntax::parse(file as u32, texts[file], &symbols, names));
    let (units, mut syntax_errors): (Vec<_>, Vec<_>) = parsed.unzip();
    for (file, source) in sources.iter().enumerate().filter(|(_, source)| source.has_code_page) {
        code_page::warn(file as u32, &source.text, &mut syntax_errors[file]);
    }
    let world = World::new(api, &units, sources.len(), syntax::Conditions::new(&texts, &symbols));

    let roots = options.roots.unwrap_or(usize::MAX).min(sources.len());
    let is_asked_for = |id: &ClassId| world[*id].parts.iter().any(|(scope, _)| (world.file(*scope) as usize) < roots);
    let (behaviours, others): (Vec<_>, Vec<_>) =
        world.class_ids().filter(is_asked_for).partition(|id| world[*id].is_behaviour && world[*id].arity == 0);
    let stages = Stages { world: &world, options, locator, syntax_errors: &syntax_errors };
    let judged: Vec<Judged> = behaviours.par_iter().map(|class| stages.judge(*class)).collect();

    let mut problems = syntax_errors[..roots].concat();
    for class in others.iter().filter(|id| behaviours.is_empty() || is_meant_as_behaviour(&world, &world[**id])) {
        problems.extend(world.broken_base(*class).into_iter().flat_map(|class| world[class].problems.clone()));
    }
    // After an error, a class may only seem to be no behaviour.
    if options.tests && !problems.iter().any(Problem::is_error) {
        problems.extend(unrun_tests::find(&world, &behaviours));
    }
    if behaviours.is_empty() && !problems.iter().any(Problem::is_error) {
        problems.push(Problem::new(&rules::NO_BEHAVIOUR, Site::default(), "No class here is a behaviour"));
    }
    let mut concrete = Vec::new();
    for (class, (behaviour, mut own)) in behaviours.into_iter().zip(judged) {
        match world[class].modifiers.has(Modifiers::ABSTRACT) {
            true => problems.append(&mut own),
            false => concrete.push((behaviour, own)),
        }
    }
    (concrete, problems)
}

/// For a class whose base is unknown. An editor script beside the behaviours is no error.
fn is_meant_as_behaviour(world: &World, class: &Class) -> bool {
    let is_named_so = |base: &syntax::TypeSyntax| match &base.form {
        TypeForm::Named { path, .. } => path.last().is_some_and(|last| last.name.text.contains("Behavio")),
        _ => false,
    };
    class.kind == TypeKind::Class
        && class.parts.iter().any(|(scope, part)| {
            let imports = |root| world.imports_under(*scope, root);
            part.bases.first().is_some_and(is_named_so)
                || (imports("UdonSharp") || imports("Tsukimi")) && !imports("UnityEditor")
        })
}

struct Stages<'s, 'a, 't> {
    world: &'s World<'a>,
    options: &'s Options,
    locator: &'s Locator<'t>,
    /// By file.
    syntax_errors: &'s [Vec<Problem>],
}

impl Stages<'_, '_, '_> {
    fn judge(&self, id: ClassId) -> Judged {
        let (world, class) = (self.world, &self.world[id]);
        let members = world.lineage(id).into_iter().flat_map(|class| &world[class].members);
        let tests = members.filter(|it| world[**it].test_attribute().is_some() && world.dispatch(id, **it) == **it);
        let tests = tests.map(|it| TestMethod { name: world[*it].name.to_owned(), site: world[*it].site }).collect();
        let (output, problems) =
            contained(class.site, || self.build(id)).unwrap_or_else(|problem| (None, vec![problem]));
        (
            Behaviour { name: class.full_name.clone(), site: class.site, tests, diagnostics: Vec::new(), output },
            problems,
        )
    }

    fn build(&self, id: ClassId) -> (Option<Output>, Vec<Problem>) {
        let (world, class) = (self.world, &self.world[id]);
        let mut contract = behaviour::judge(world, id);
        let mut problems = std::mem::take(&mut contract.problems);
        problems.extend(contract.files.iter().flat_map(|file| &self.syntax_errors[*file as usize]).cloned());
        if problems.iter().any(Problem::is_error) || class.modifiers.has(Modifiers::ABSTRACT) {
            return (None, problems);
        }
        let (mut module, found) = lower::lower(world, &contract, self.options.tests);
        problems.extend(found);
        // An override can bring in a file that nothing names.
        let files: HashSet<u32> = module.functions.iter().map(|function| function.site.file).collect();
        problems
            .extend(files.difference(&contract.files).flat_map(|file| &self.syntax_errors[*file as usize]).cloned());
        if problems.iter().any(|problem| problem.is_error() && problem.rule != &rules::INTERNAL) {
            problems.retain(|problem| problem.rule != &rules::INTERNAL);
        }
        if problems.iter().any(Problem::is_error) {
            return (None, problems);
        }
        problems.extend(near_misses::find(world, id, &module));
        backend::mark_recursion(&mut module);
        let optimised = (!self.options.unoptimised).then(|| optimise::optimise(&module, world.api));
        let chosen = optimised.as_ref().unwrap_or(&module);
        let program = backend::assemble(chosen, class.site, world.api, self.locator, self.options.source_map);
        (program.map_err(|problem| problems.push(problem)).ok().map(|program| Output { module, program }), problems)
    }
}

/// Behaviours share code, and so problems. Each is reported once.
fn gather(judged: Vec<Judged>, general: Vec<Problem>, locator: &Locator) -> Compilation {
    let mut compilation = Compilation::default();
    let mut problems: Vec<_> = general.into_iter().map(|problem| (problem, None)).collect();
    for (index, (behaviour, own)) in judged.into_iter().enumerate() {
        compilation.behaviours.push(behaviour);
        problems.extend(own.into_iter().map(|problem| (problem, Some(index))));
    }
    problems.sort_by(|a, b| a.0.key().cmp(&b.0.key()));
    for repeats in problems.chunk_by(|a, b| a.0.key() == b.0.key()) {
        let (Problem { rule, site, message, witness }, index) = (repeats[0].0.clone(), compilation.diagnostics.len());
        compilation.diagnostics.push(Diagnostic { rule, message, location: locator.locate(site), witness });
        for owner in repeats.iter().filter_map(|(_, owner)| *owner) {
            let own = &mut compilation.behaviours[owner].diagnostics;
            own.extend((own.last() != Some(&index)).then_some(index));
        }
    }
    compilation
}
