//! What Linux tells in `/proc` and the control groups' files, and `sysinfo` does not pass on.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// The least memory limit of the control groups of `process`, a folder of `/proc`, and of the groups
/// around them as far as they are mounted. A group may lack the files, and be held by its parent's.
pub(super) fn memory_limit(process: &Path) -> Option<u64> {
    // An unrelated mount may have a name that is not UTF-8.
    let read = |path: PathBuf| Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned());
    let groups = read(process.join("cgroup"))?;
    let in_mount = |line: &str| {
        let (mount, system) = line.split_once(" - ")?;
        let (controller, names): (_, &[&str]) = match system.split(' ').next()? {
            "cgroup2" => ("", &["memory.max", "memory.high"]),
            "cgroup" => ("memory", &["memory.limit_in_bytes"]),
            _ => return None,
        };
        let group = groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|it| it == controller).then_some(Path::new(group))
        })?;
        let mut paths = mount.split(' ').skip(3).map(unescape);
        let (root, mount_point) = (paths.next()?, paths.next()?);
        // A group outside the process's namespace starts with `..`, and is not in this mount.
        let below = group.strip_prefix(root).ok().filter(|below| !below.starts_with(".."))?;
        let folders = below.ancestors().map(|group| mount_point.join(group));
        let files = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
        // No limit is written as `max`.
        files.filter_map(|file| read(file)?.trim().parse::<u64>().ok()).min()
    };
    read(process.join("mountinfo"))?.lines().filter_map(in_mount).min()
}

/// A path of `mountinfo`, which has four characters in octal.
fn unescape(path: &str) -> PathBuf {
    let escapes = [(r"\040", " "), (r"\011", "\t"), (r"\012", "\n"), (r"\134", r"\")];
    escapes.iter().fold(path.to_owned(), |path, (code, symbol)| path.replace(code, symbol)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limit of a process in `group`, where the group `root` is mounted with these `files`.
    fn high(group: &str, root: &str, files: &[(&str, &str)]) -> Option<u64> {
        limit(("cgroup2", "memory.high"), group, root, files)
    }

    /// The same for any kind of mount and name of file.
    fn limit(
        (kind, name): (&str, &str),
        group: &str,
        root: &str,
        files: &[(&str, &str)],
    ) -> Option<u64> {
        let folder = tempfile::tempdir().unwrap();
        let mount_point = folder.path().join("control groups");
        fs::create_dir(&mount_point).unwrap();
        for (group, limit) in files {
            fs::create_dir_all(mount_point.join(group)).unwrap();
            fs::write(mount_point.join(group).join(name), format!("{limit}\n")).unwrap();
        }
        let mount_point = mount_point.to_str().unwrap().replace(' ', r"\040");
        let mounts = format!("30 22 0:26 {root} {mount_point} rw shared:4 - {kind} {kind} rw\n");
        let other = b"22 1 8:1 / /caf\xe9 rw - ext4 /dev/sda1 rw\n";
        fs::write(folder.path().join("mountinfo"), [other, mounts.as_bytes()].concat()).unwrap();
        fs::write(folder.path().join("cgroup"), format!("1:name=systemd:/x\n{group}\n")).unwrap();
        memory_limit(folder.path())
    }

    #[test]
    fn the_least_limit_of_the_group_and_its_ancestors_holds() {
        let files = [("a", "500"), ("a/b", "max"), ("a/b/c", "700"), ("a/d", "100")];
        assert_eq!(high("0::/a/b/c", "/", &files), Some(500));
        assert_eq!(high("0::/a/d", "/", &files), Some(100));
        assert_eq!(high("0::/a/b/no-controller", "/", &files), Some(500));
    }

    #[test]
    fn a_parents_hard_limit_holds_for_a_group_without_the_controller() {
        let (v1, v2) = (("cgroup", "memory.limit_in_bytes"), ("cgroup2", "memory.max"));
        assert_eq!(limit(v2, "0::/a/leaf", "/", &[("a", "512")]), Some(512));
        assert_eq!(limit(v1, "4:cpu,memory:/a/leaf", "/", &[("a", "512")]), Some(512));
        assert_eq!(limit(v1, "4:cpu:/a/leaf", "/", &[("a", "512")]), None);
    }

    #[test]
    fn a_container_has_its_group_at_the_top_of_the_mount() {
        let files = [("", "300"), ("job", "200"), ("..", "1")];
        assert_eq!(high("0::/", "/", &files), Some(300));
        assert_eq!(high("0::/pod", "/pod", &files), Some(300));
        assert_eq!(high("0::/pod/job", "/pod", &files), Some(200));
    }

    #[test]
    fn other_groups_set_no_limit() {
        assert_eq!(high("0::/a", "/", &[("a", "max"), ("a/child", "1")]), None);
        assert_eq!(high("4:memory:/a", "/", &[("a", "1")]), None);
        assert_eq!(high("0::/elsewhere", "/pod", &[("", "1")]), None);
        assert_eq!(high("0::/../elsewhere", "/", &[("", "1")]), None);
    }
}
