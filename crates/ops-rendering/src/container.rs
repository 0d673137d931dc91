//! An asset whose main object lists other objects of its file.

use std::sync::Arc;

use scenewright_classes::{Layout, script_header};
use scenewright_files::{AssetPath, Error, Result, main_id};
use scenewright_project::Project;
use scenewright_yaml::{Document, File, FileId, Guid, Header, Reference, Value};

const MONO_BEHAVIOUR: u32 = 114;
const SCRIPT_ID: FileId = 11_500_000;
const IMPORTED: u8 = 3;

pub const fn script(guid: Guid) -> Reference {
    Reference::external(SCRIPT_ID, guid, IMPORTED)
}

pub fn script_of(body: &Value) -> Option<Guid> {
    body.get("m_Script")?.reference()?.guid
}

pub fn name_of(body: &Value) -> &str {
    body.get("m_Name").and_then(Value::text).unwrap_or_default()
}

pub struct Container {
    pub path: AssetPath,
    pub main: Value,
    main_id: FileId,
    list: &'static str,
    file: Arc<File>,
}

impl Container {
    /// `what` names the kind of asset that has the key `list`.
    pub fn open(project: &Project, typed: &str, list: &'static str, what: &str) -> Result<Self> {
        let objects = project.objects_at(typed)?;
        objects.damage().cloned().map_or(Ok(()), Err)?;
        let path = objects.path().clone();
        let file = project.files().read_yaml(&path)?;
        let is_one = |main: &&Document| main.class_id() == MONO_BEHAVIOUR && main.get(list).is_some();
        let main = main_id(&file).and_then(|id| file.get(id)).filter(is_one).ok_or_else(|| {
            Error::invalid(format!("{path} is not a {what}.")).next_step("`unity_asset asset_find` lists the assets.")
        })?;
        let (main_id, main) = (main.file_id(), main.body().to_value());
        Ok(Self { path, main, main_id, list, file })
    }

    /// A new asset's bytes.
    pub fn create(project: &Project, guid: Guid, name: &str, list: &str) -> Result<Vec<u8>> {
        let mut file = project.files().new_yaml()?;
        let mut body = header(project, &file, guid, name)?;
        body.set(list, Vec::<Value>::new());
        let header = Header { class_id: MONO_BEHAVIOUR, file_id: 11_400_000, stripped: false };
        file.insert_sorted(header, "MonoBehaviour", &body).map_err(|error| Error::yaml(name, &error))?;
        Ok(file.to_text().into_bytes())
    }

    pub fn references(&self) -> Vec<Reference> {
        let items = self.main.get(self.list).map(Value::items).unwrap_or_default();
        items.iter().map(|item| item.reference().unwrap_or(Reference::NULL)).collect()
    }

    /// In the list's order. `None` for an entry that is no object of this file.
    pub fn members(&self) -> Vec<Option<(FileId, Value)>> {
        let member = |reference: Reference| self.file.get(reference.local_id()?);
        let members = self.references().into_iter().map(member);
        members.map(|member| member.map(|member| (member.file_id(), member.body().to_value()))).collect()
    }

    pub fn new_member(&self, project: &Project, guid: Guid, name: &str) -> Result<Value> {
        header(project, &self.file, guid, name)
    }

    pub fn push(&mut self, body: &Value) -> Result<FileId> {
        let mut file_id = self.main_id;
        while self.file.get(file_id).is_some() {
            file_id = fastrand::i64(1 << 40..);
        }
        let header = Header { class_id: MONO_BEHAVIOUR, file_id, stripped: false };
        let inserted = Arc::make_mut(&mut self.file).insert_sorted(header, "MonoBehaviour", body);
        inserted.map_err(|error| Error::yaml(&self.path, &error))?;
        self.relist(self.references().into_iter().chain([Reference::local(file_id)]).collect());
        Ok(file_id)
    }

    pub fn update(&mut self, id: FileId, body: &Value) -> Result<()> {
        Arc::make_mut(&mut self.file).update(id, body).map_err(|error| Error::yaml(&self.path, &error))
    }

    pub fn remove(&mut self, index: usize) {
        let mut references = self.references();
        let removed = references.remove(index);
        if let Some(id) = removed.local_id().filter(|id| *id != self.main_id && !references.contains(&removed)) {
            Arc::make_mut(&mut self.file).remove(id);
        }
        self.relist(references);
    }

    fn relist(&mut self, references: Vec<Reference>) {
        self.main.set(self.list, references.into_iter().map(Value::from).collect::<Vec<_>>());
    }

    pub fn save(mut self, project: &mut Project) -> Result<AssetPath> {
        let main = self.main.clone();
        self.update(self.main_id, &main)?;
        project.files_mut().write_yaml(&self.path, self.file)?;
        Ok(self.path)
    }
}

fn header(project: &Project, file: &File, guid: Guid, name: &str) -> Result<Value> {
    let layout = Layout::of_file(file, project.files().editor_version()?.as_deref());
    let mut body = script_header(script(guid), layout);
    body.set("m_Name", name);
    Ok(body)
}
