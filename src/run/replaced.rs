//! Keeps the reports of a folder's earlier runs, for as long as they hold results that the folder's
//! own report lacks. They are called `replaced-1.csv` and so on, and `run.json` lists them.

use std::{fs, path::Path};

use super::{
    FolderError, Loss, MANIFEST_FILE, Manifest, REPORT_FILE, RETRIED_FILE, Writing,
    folder::{RunFolder, exists, replace_manifest},
    journal::Recall,
    loss::{measure, sound_rows},
    ordered::write_report,
    temporary,
};

impl RunFolder {
    /// Keeps the rows of the unfinished run, so that its draft can go.
    pub fn set_draft_aside(&mut self) -> Result<(), FolderError> {
        if exists(&self.draft.join(RETRIED_FILE)) {
            self.keep_journal(&self.draft.join(RETRIED_FILE))?;
        }
        if exists(&self.journal()) {
            self.set_aside = Some(self.keep_journal(&self.journal())?);
        }
        Ok(())
    }

    /// Holds the draft's complete report against all that the folder had: keeps the reports that
    /// have more, and lists them in `manifest`. `journal_may_differ` says whether the journal can
    /// have results that the report does not.
    pub(super) fn keep_what_is_lost(
        &mut self,
        manifest: &mut Manifest,
        journal_may_differ: bool,
    ) -> Result<Vec<Loss>, FolderError> {
        let (new, cancel) = (self.draft.join(REPORT_FILE), self.cancel.clone());
        let (mut losses, mut kept) = (Vec::new(), Vec::new());
        for name in &self.replaced_reports {
            let (report, is_news) = (self.path().join(name), Some(name) == self.set_aside.as_ref());
            let loss =
                measure(sound_rows(&report), &new, if is_news { u64::MAX } else { 1 }, &cancel)?;
            if loss.levels() > 0 {
                kept.push(name.clone());
                losses.extend(is_news.then_some(Loss { report, ..loss }));
            }
        }
        if journal_may_differ && exists(&self.journal()) {
            let rows = Recall::load(&self.journal(), &cancel)?.latest_by_board();
            let loss = measure(rows, &new, u64::MAX, &cancel)?;
            if loss.levels() > 0 {
                let name = self.keep_journal(&self.journal())?;
                losses.push(Loss { report: self.path().join(&name), ..loss });
                kept.push(name);
            }
        }
        let old = self.path().join(REPORT_FILE);
        let loss = measure(sound_rows(&old), &new, u64::MAX, &cancel)?;
        // A journal that began with the rows of the report has lost the same.
        let is_in = |other: &Loss| {
            measure(sound_rows(&old), &other.report, 1, &cancel).is_ok_and(|it| it.levels() == 0)
        };
        if loss.levels() > 0 && !losses.iter().any(is_in) {
            let copy =
                |to: &Path| fs::hard_link(&old, to).or_else(|_| fs::copy(&old, to).map(drop));
            let name = self.keep(|to| copy(to).writing(to))?;
            losses.push(Loss { report: self.path().join(&name), ..loss });
            kept.push(name);
        }
        manifest.replaced_reports = kept;
        Ok(losses)
    }

    fn keep_journal(&mut self, journal: &Path) -> Result<String, FolderError> {
        let rows = Recall::load(journal, &self.cancel)?.latest_by_board();
        self.keep(|to| {
            let write = |file: fs::File| write_report(&file, rows).and_then(|()| file.sync_data());
            fs::File::create(to).and_then(write).writing(to)
        })
    }

    /// Adds the report that `fill` writes to those of the folder, and gives its name.
    fn keep(
        &mut self,
        fill: impl FnOnce(&Path) -> Result<(), FolderError>,
    ) -> Result<String, FolderError> {
        let is_free = |name: &String| {
            !self.replaced_reports.contains(name) && !exists(&self.path().join(name))
        };
        let name = (1_u64..).map(|number| format!("replaced-{number}.csv")).find(is_free);
        let name = name.expect("a folder holds fewer files than there are numbers");
        self.replaced_reports.push(name.clone());
        // It is listed first, so that a crash cannot leave a file that nobody owns.
        let mut manifest = Manifest::load(self.path())?;
        manifest.replaced_reports.clone_from(&self.replaced_reports);
        replace_manifest(&self.path().join(MANIFEST_FILE), &manifest, true)?;
        temporary::replace_with(&self.path().join(&name), fill).map(|()| name)
    }
}
