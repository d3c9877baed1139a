//! Makes a [`View`] on Linux, as a mount namespace, and lets a child enter it.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;

use anyhow::Result;
use nix::fcntl::{OFlag, open};
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, setns, unshare};
use nix::sys::stat::Mode;
use nix::unistd::{getegid, geteuid};

use super::views::{Layer, View};

const NONE: Option<&str> = None;

/// Gives this process a view of its own, with the `layers` laid over it in order. The process must
/// have one thread, and is fit for nothing else afterwards.
pub fn cover(layers: &[Layer]) -> Result<View> {
    let has_own_users = unshare(CloneFlags::CLONE_NEWNS).is_err();
    if has_own_users {
        let user = geteuid();
        let group = getegid();
        unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNS)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    }
    // Without this, the mounts below might show outside.
    mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_SLAVE, NONE)?;

    // What is to be shown again must be held before it is covered.
    let mut originals = Vec::new();
    for layer in layers {
        originals.push(File::from(open(Path::new(&layer.path), OFlag::O_PATH, Mode::empty())?));
    }
    for (layer, original) in layers.iter().zip(&originals) {
        let path = Path::new(&layer.path);
        let is_folder = original.metadata()?.is_dir();
        if layer.is_shown {
            make_place(path, is_folder)?;
            let held = format!("/proc/self/fd/{}", original.as_raw_fd());
            mount(Some(&*held), path, NONE, MsFlags::MS_BIND | MsFlags::MS_REC, NONE)?;
        } else if is_folder {
            mount(Some("tmpfs"), path, Some("tmpfs"), MsFlags::empty(), NONE)?;
        } else {
            mount(Some("/dev/null"), path, NONE, MsFlags::MS_BIND, NONE)?;
        }
    }
    Ok(View { keeper: std::process::id(), has_own_users })
}

/// Makes something to mount on, in a cover.
fn make_place(path: &Path, is_folder: bool) -> io::Result<()> {
    if is_folder {
        return fs::create_dir_all(path);
    }
    fs::create_dir_all(path.with_file_name(""))?;
    if !path.exists() {
        File::create_new(path)?;
    }
    Ok(())
}

/// The open namespaces of a view, in the order in which they are entered.
pub struct Entrance(Vec<File>);

impl Entrance {
    pub fn to(view: View) -> Result<Self> {
        let kinds: &[&str] = if view.has_own_users { &["user", "mnt"] } else { &["mnt"] };
        let mut namespaces = Vec::new();
        for kind in kinds {
            let path = format!("/proc/{}/ns/{kind}", view.keeper);
            namespaces.push(fs_err::File::open(path)?.into_file());
        }
        Ok(Self(namespaces))
    }

    /// It allocates nothing, so a child may call it before `exec`.
    pub fn enter(&self) -> io::Result<()> {
        for namespace in &self.0 {
            setns(namespace, CloneFlags::empty())?;
        }
        Ok(())
    }
}
