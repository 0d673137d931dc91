//! A project's scripts: which are behaviours, and which others a set of sources may use.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use scenewright_compile::decode;
use scenewright_csharp::{TokenKind, tokens_of_all_branches};
use scenewright_files::{AssetPath, Files, Origin, fold};
use scenewright_project::scan;
use scenewright_udon_compiler::Source;
use serde_json::Value as Json;

use crate::dependents::Dependents;
use crate::names::Names;
use crate::reach::{self, Reach};
use crate::sources::source;

pub const BASE_CLASSES: [&str; 2] = ["UdonSharpBehaviour", "TsukimiBehaviour"];
pub(crate) const SDK_PACKAGE: &str = "com.vrchat.worlds";
/// The compiler has its own account of what these declare.
const SDK_FOLDERS: [&str; 4] = [
    "Packages/com.vrchat.worlds/",
    "Packages/com.vrchat.base/",
    "Packages/com.vrchat.udonsharp/",
    "Packages/com.vrchat.clientsim/",
];

/// Slips of the keyboard. The compiler says what is wrong with a class that derives from one.
const MISSPELLED_BASES: [&str; 4] = ["UdonSharpBehaviour", "UdonSharpBehavior", "TsukimiBehaviour", "TsukimiBehavior"];

/// The packages that the Creator Companion or Unity has installed. They lie in the project, but are not its to mend.
pub struct Installed(HashSet<String>);

impl Installed {
    pub fn of(files: &Files) -> Self {
        let text = files.path("Packages/vpm-manifest.json").and_then(|path| files.read_text(&path));
        let manifest: Json = text.ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        let locked = manifest["locked"].as_object().into_iter().flat_map(|locked| locked.keys().cloned());
        let downloads = files.packages().filter(|it| it.origin == Origin::Cache).map(|it| it.name.to_string());
        Self(locked.chain(downloads).collect())
    }

    pub fn holds(&self, path: &str) -> bool {
        let package = path.strip_prefix("Packages/").and_then(|rest| rest.split('/').next());
        package.is_some_and(|name| self.0.contains(name))
    }
}

/// The project's scripts, but for those of the editor, of the SDK and of Unity's packages.
pub(crate) struct Scripts<'a> {
    files: &'a Files,
    all: Vec<(AssetPath, Names)>,
    reach: HashMap<AssetPath, Reach>,
}

impl<'a> Scripts<'a> {
    pub fn of(files: &'a Files) -> Self {
        let mut paths = files.files_or_metas("cs");
        paths.retain(|path| {
            !SDK_FOLDERS.iter().any(|folder| path.as_str().starts_with(folder))
                && path.package_name().is_none_or(|name| !name.starts_with("com.unity."))
        });
        let reach = reach::of_scripts(files, paths);
        let paths: Vec<_> = reach.iter().map(|(path, _)| path.clone()).collect();
        let read = |path: &AssetPath| Some((path.clone(), Names::of(&decode(&files.read_owned(path).ok()?))));
        let mut all: Vec<_> = scan(&paths, "Reading scripts", &|_, _, _| (), read).into_iter().flatten().collect();
        // Another compiler's own library is known by its base class.
        let is_library = |names: &Names| names.bases.iter().any(|(class, _)| BASE_CLASSES.contains(&&**class));
        let libraries: Vec<_> =
            all.iter().filter(|(_, names)| is_library(names)).map(|(path, _)| path.clone()).collect();
        let is_with = |path: &AssetPath, library: &AssetPath| {
            path == library || (library.package_name().is_some() && path.package_name() == library.package_name())
        };
        all.retain(|(path, _)| !libraries.iter().any(|library| is_with(path, library)));
        Self { files, all, reach: reach.into_iter().collect() }
    }

    /// Those with a part of a behaviour, or with a test. With no folder, the project's own.
    pub fn behaviours(&self, folder: Option<&AssetPath>) -> Vec<AssetPath> {
        let installed = Installed::of(self.files);
        let is_meant = |(path, names): &&(AssetPath, Names)| {
            let is_built = |path| self.reach[path].is_uploaded || names.has_tests;
            match folder {
                Some(folder) => {
                    let is_named =
                        self.reach[path].definition.as_ref().is_some_and(|it| it.parent().as_ref() == Some(folder));
                    path.is_within(folder) && (is_named || is_built(path))
                }
                None => is_built(path) && !installed.holds(path.as_str()),
            }
        };
        self.all_behaviours().filter(is_meant).map(|(path, _)| path.clone()).collect()
    }

    fn behaviour_classes(&self) -> HashSet<&str> {
        let mut derived: HashMap<&str, Vec<&str>> = HashMap::default();
        for (class, base) in self.all.iter().flat_map(|(_, names)| &names.bases) {
            derived.entry(base).or_default().push(class);
        }
        let is_base = |name: &&str| MISSPELLED_BASES.iter().any(|base| base.eq_ignore_ascii_case(name));
        let (mut classes, mut pending) = (HashSet::default(), Vec::from_iter(derived.keys().copied().filter(is_base)));
        while let Some(base) = pending.pop() {
            classes.insert(base);
            pending.extend(derived.remove(base).unwrap_or_default());
        }
        classes
    }

    fn all_behaviours(&self) -> impl Iterator<Item = &(AssetPath, Names)> {
        let classes = self.behaviour_classes();
        self.all.iter().filter(move |(_, names)| {
            let bases = names.bases.iter().map(|(_, base)| base);
            names.has_tests || bases.chain(&names.partial).any(|name| classes.contains(&**name))
        })
    }

    /// Appends the scripts that declare a name which `sources` mention, their [`Dependents`], and so on from those.
    pub fn add_used(&self, sources: &mut Vec<Source>) {
        let mut left = self.declaring_besides(sources);
        let mut taken = HashSet::default();
        let (given, mut next) = (sources.len(), 0);
        let offered: HashSet<&AssetPath> = left.values().flatten().copied().collect();
        let others =
            Vec::from_iter(self.all.iter().filter(|(path, _)| offered.contains(path) && self.reach[path].is_uploaded));
        let (behaviours, words_of_others, mut users) = (self.behaviour_classes(), OnceCell::new(), HashSet::default());
        while let Some(Source { name, text, .. }) = sources.get(next).filter(|_| taken.len() < offered.len()) {
            let words = tokens_of_all_branches(text).into_iter().filter(|token| token.kind == TokenKind::Word);
            let used = words.filter_map(|word| left.remove(word.text(text).trim_start_matches('@'))).flatten();
            let mut used: Vec<_> = used.filter(|path| taken.insert(*path)).collect();
            let Dependents { heirs_of, users_of } =
                Dependents::of(text, &|class| behaviours.contains(class), users.contains(&**name));
            let heirs = others.iter().filter(|(_, names)| heirs_of.iter().any(|name| names.supertypes.contains(name)));
            used.extend(heirs.map(|(path, _)| path).filter(|path| taken.insert(*path)));
            for name in &users_of {
                let mentions = words_of_others.get_or_init(|| self.mentions(&others)).get(name).into_iter().flatten();
                let first = used.len();
                used.extend(mentions.filter(|path| taken.insert(**path)));
                users.extend(used[first..].iter().map(|path| path.as_str()));
            }
            let read = |path: &AssetPath| Some(source(path.as_str(), &self.files.read_owned(path).ok()?));
            sources.extend(used.into_iter().filter_map(read));
            next += 1;
        }
        // Of two types with one name, the compiler takes the first. UdonSharp takes the one in its own assemblies.
        let with_behaviours: HashSet<_> = self.all_behaviours().map(|(path, _)| &self.reach[path].definition).collect();
        let is_udon = |Reach { definition, is_uploaded }: &Reach| {
            *is_uploaded && (definition.is_none() || with_behaviours.contains(definition))
        };
        let foreign: HashSet<_> =
            taken.iter().filter(|path| !is_udon(&self.reach[**path])).map(|it| it.as_str()).collect();
        sources[given..].sort_by_key(|source| foreign.contains(&*source.name));
    }

    /// The scripts that hold each word.
    fn mentions<'s>(&self, scripts: &[&'s (AssetPath, Names)]) -> HashMap<String, Vec<&'s AssetPath>> {
        let mut mentions: HashMap<String, Vec<&AssetPath>> = HashMap::default();
        for (path, _) in scripts {
            let Ok(bytes) = self.files.read_owned(path) else { continue };
            let text = decode(&bytes);
            let words = tokens_of_all_branches(&text).into_iter().filter(|token| token.kind == TokenKind::Word);
            for word in HashSet::from_iter(words.map(|word| word.text(&text).trim_start_matches('@'))) {
                mentions.entry(word.to_owned()).or_default().push(path);
            }
        }
        mentions
    }

    /// By name. A source from elsewhere is the newer text of the script that has its file's name or its class.
    fn declaring_besides(&self, sources: &[Source]) -> HashMap<&str, Vec<&AssetPath>> {
        let given: HashSet<&str> = sources.iter().map(|source| &*source.name).collect();
        let own: HashSet<&str> = self.all.iter().map(|(path, _)| path.as_str()).collect();
        let (mut stems, mut classes) = (HashSet::default(), HashSet::default());
        for source in sources.iter().filter(|source| !own.contains(&*source.name)) {
            let Names { bases, partial, .. } = Names::of(&source.text);
            stems.insert(fold(source.name.rsplit(['/', '\\']).next().unwrap_or_default()));
            // A part that names no base, such as one with tests, joins the class's own file.
            for (class, _) in bases {
                if !partial.contains(&class) {
                    classes.insert(class);
                } else if source.name.starts_with('<') {
                    stems.insert(fold(&format!("{class}.cs")));
                }
            }
        }
        let mut declaring: HashMap<&str, Vec<&AssetPath>> = HashMap::default();
        for (path, names) in self.all.iter().filter(|(path, _)| !given.contains(path.as_str())) {
            if !stems.contains(&fold(path.name())) && !names.declared.iter().any(|name| classes.contains(name)) {
                names.declared.iter().for_each(|name| declaring.entry(name).or_default().push(path));
            }
        }
        declaring
    }
}
