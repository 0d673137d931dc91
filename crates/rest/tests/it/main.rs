mod batches;
mod calls;
mod discovery;
mod editor;
mod manifests;
mod permissions;
mod rig;
mod skills;
