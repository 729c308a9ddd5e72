//! Turning a spec into the paths and the command that run its engine.

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;

use super::program_path::program_at;
use super::{EngineSpec, locate_program};
use crate::engine::EngineError;

impl EngineSpec {
    /// Returns the absolute path of the program that the spec runs.
    ///
    /// # Errors
    ///
    /// Fails if the program is not found.
    pub fn program(&self) -> Result<PathBuf, EngineError> {
        for command in &self.commands {
            if let Some(path) = self.find_command(command)
                && let Ok(program) = std::path::absolute(path)
            {
                return Ok(program);
            }
        }
        Err(EngineError::NotFound(self.origin.clone()))
    }

    /// Looks for `command` in the engine's working folder, and then in the usual places.
    fn find_command(&self, command: &str) -> Option<PathBuf> {
        if let Some(folder) = &self.dir
            && let Some(program) = program_at(&folder.join(command))
        {
            return Some(program);
        }
        locate_program(command)
    }

    /// Returns the existing files that the spec names: its profile, its program, and the files in
    /// its arguments and options.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let mut paths = vec![PathBuf::from(&self.origin)];
        if let Ok(program) = self.program() {
            paths.push(program);
        }
        paths.extend(self.args.iter().map(|argument| self.path_to(argument)));
        paths.extend(self.options.iter().map(|(_, value)| self.path_to(value)));
        paths.retain(|path| path.is_file());
        paths
    }

    /// Returns our path to the file that the engine, in its working folder, knows as `name`.
    pub(crate) fn path_to(&self, name: impl AsRef<Path>) -> PathBuf {
        self.dir.as_deref().unwrap_or(Path::new("")).join(name)
    }

    /// Returns the command that starts the engine.
    pub(in crate::engine) fn command(&self) -> Result<Command, EngineError> {
        let mut command = Command::new(self.program()?);
        command.args(&self.args).envs(&self.env);
        if let Some(folder) = &self.dir {
            if !folder.is_dir() {
                return Err(EngineError::Unsuitable(format!(
                    "the engine `{}` cannot run in {}, which is not a folder",
                    self.origin,
                    folder.display()
                )));
            }
            command.current_dir(folder);
        }
        Ok(command)
    }

    /// Returns a shell command that runs the engine as we do, from any folder.
    pub(crate) fn shell_line(&self) -> String {
        let mut words = Vec::new();
        if !self.env.is_empty() {
            words.push("env".to_owned());
            words.extend(self.env.iter().map(|(name, value)| format!("{name}={value}")));
        }
        if let Ok(program) = self.program() {
            words.push(program.to_string_lossy().into_owned());
        }
        words.extend_from_slice(&self.args);
        let command = words.iter().map(|word| shell_quoted(word)).join(" ");

        let folder = self.dir.as_deref().unwrap_or(Path::new("."));
        let folder = std::path::absolute(folder).unwrap_or_default();
        format!("cd {} && {command}", shell_quoted(&folder.to_string_lossy()))
    }
}

fn shell_quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
