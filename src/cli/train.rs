//! `sentplan train`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use clap::value_parser;
use futures_util::{Stream, StreamExt, TryStreamExt};
use sentplan_store::{Destination, Error, Model, ModelFile};
use sentplan_tree::Entities;
use tonic::{Code, Status};

use super::input::{CorpusOptions, Tolerance};
use super::model_file::{self, Opened};
use super::print::{self, counted};
use super::progress::Bar;
use super::remote::{self, RemoteModel, RemoteOptions};
use super::report;
use super::settings::SettingsOptions;
use crate::proto::{self, RunState, StopReason};
use crate::realizer::remote::RealizerOptions;
use crate::wire::{self, Annotated, MAX_EPOCHS};
use crate::{Published, learning, rule_file, threads};

/// Learn a model from examples
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sentplan train train.csv --out my.model
  sentplan train homes.xlsx --fields town,rooms,price --language en-GB --out homes.model
  sentplan train homes.xlsx --text description --rules homes.toml --out homes.model
  sentplan train train.csv --out prices --server localhost:50051
  sentplan train --resume my.model --epochs 20")]
pub struct Arguments {
    /// Files of examples, in any format that sentplan reads
    #[arg(required_unless_present = "resume")]
    corpus: Vec<PathBuf>,

    /// The model to make. A model file that is there keeps its approvals, corrections and entities
    #[arg(long, value_name = "MODEL", required_unless_present = "resume")]
    out: Option<PathBuf>,

    /// Train this model further, from where it stopped. If a server is training it now, watch that run
    #[arg(long, value_name = "MODEL")]
    #[arg(conflicts_with_all = ["corpus", "out", "CorpusOptions", "Tolerance", "SettingsOptions"])]
    resume: Option<PathBuf>,

    /// How many passes to make over the examples [default: until the log-likelihood has levelled off]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=MAX_EPOCHS as i64))]
    epochs: Option<u32>,

    /// How many threads to train on, which does not change the model [default: one for each core]
    #[arg(long, value_name = "N", conflicts_with = "server", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    #[command(flatten)]
    tolerance: Tolerance,

    #[command(flatten)]
    files: CorpusOptions,

    #[command(flatten)]
    settings: SettingsOptions,

    #[command(flatten)]
    realizer: RealizerOptions,

    #[command(flatten)]
    remote: RemoteOptions,
}

/// What the closing summary tells.
struct Trained {
    report: proto::Report,
    rules: usize,
    /// How many wordings the user's rules have, and how many corrections made them, if that is known.
    kept: [usize; 2],
    epoch: u32,
    stop_reason: StopReason,
}

impl Trained {
    fn new(model: &Model, published: &Published, stop_reason: StopReason) -> Self {
        Self {
            report: wire::report(model, published.learned(), wire::MAX_BATCH),
            rules: published.rule_count() - published.user_rule_count(),
            kept: [published.user_rule_count(), published.corrections().len()],
            epoch: model.learner.epoch(),
            stop_reason,
        }
    }

    /// Fails if the model is not worth keeping.
    fn check(&self, language: Option<&str>) -> anyhow::Result<()> {
        if self.report.used_count == 0 {
            report::findings(&self.report, 20)?;
            bail!("nothing could be learned from these examples");
        }
        report::check_language(&self.report, language)
    }
}

pub async fn run(arguments: Arguments) -> anyhow::Result<()> {
    let started = Instant::now();
    let model = arguments.resume.as_ref().or(arguments.out.as_ref()).context("name a model with --out")?;
    let trained = match (arguments.remote.model(model)?, arguments.resume.is_some()) {
        (None, false) => arguments.make_file(model).await?,
        (None, true) => arguments.resume_file(model)?,
        (Some(mut remote), resuming) => {
            if resuming {
                train_remotely(&mut remote, arguments.epochs).await?
            } else {
                arguments.make_remotely(&mut remote).await?
            }
        }
    };

    let Trained { report, rules, kept: [wordings, corrections], epoch, stop_reason } = trained;
    arguments.settings.warn_of_unknown_labels(&report);
    let (rules, examples) = (counted(rules, "rule"), counted(report.used_count, "example"));
    let ending = if stop_reason == StopReason::LevelledOff { "levelled off" } else { "stopped" };
    let seconds = started.elapsed().as_secs_f64();
    writeln!(io::stdout(), "Learned {rules} from {examples} in {seconds:.1} s; {ending} at epoch {epoch}.")?;
    report::in_brief(&report)?;
    report::warn_of_silence(&report);
    if wordings + corrections > 0 {
        let (wordings, corrections) = (counted(wordings, "wording"), counted(corrections, "correction"));
        writeln!(io::stdout(), "Kept the user's rules: {wordings} and {corrections}.")?;
    }
    Ok(writeln!(io::stdout(), "Saved as {}.", model.display())?)
}

impl Arguments {
    async fn read(&self) -> anyhow::Result<(proto::Settings, Vec<Annotated>, Entities)> {
        let realizer = self.realizer.connect()?.filter(|_| self.settings.can_use_logical_forms());
        let settings = self.settings.to_wire()?;
        let (corpus, entities) = self.files.read(&self.corpus, &settings, realizer).await?;
        let settings = proto::Settings { fields: corpus.fields.clone(), ..settings };
        Ok((settings, self.tolerance.examples(corpus)?, entities))
    }

    fn pool(&self) -> anyhow::Result<rayon::ThreadPool> {
        Ok(threads::pool(self.threads.map_or_else(threads::cores, usize::from)).build()?)
    }

    async fn make_file(&self, path: &Path) -> anyhow::Result<Trained> {
        let destination = Destination::new(path).with_context(model_file::cannot_write(path))?;
        let old = replaced_model(path)?;
        let (settings, examples, new_entities) = self.read().await?;
        let no_entities = Entities::new();
        let entities =
            learning::merged(old.as_ref().map_or(&no_entities, |(it, _)| it.learner.entities()), &new_entities);
        let mut model = learning::new_model(settings, entities)?;
        let mut last = None;
        if let Some((old, published)) = old {
            let kept = rule_file::restart(&published, old.learner.settings(), model.learner.settings());
            let kept = kept.and_then(|kept| kept.with_entities(&new_entities));
            last = Some(kept.with_context(|| format!("cannot keep the user's rules of {}", path.display()))?);
            model.revision = old.revision + 1;
        }
        self.pool()?.install(|| {
            let bar = Bar::new("aligning")?;
            let (_, refused) = learning::add(&mut model, examples);
            bar.suspend(|| self.tolerance.refused(&refused))?;
            let stop_reason = bar.train(&mut model.learner, self.epochs);
            let published = learning::publish(&model, last.as_ref())?;
            let trained = Trained::new(&model, &published, stop_reason);
            drop(bar);

            trained.check(model.learner.settings().language.as_deref())?;
            let file = ModelFile::new(&model, &published);
            file.and_then(|file| destination.write(&file)).with_context(model_file::cannot_write(path))?;
            Ok(trained)
        })
    }

    fn resume_file(&self, path: &Path) -> anyhow::Result<Trained> {
        self.pool()?.install(|| {
            let (bar, mut file) = (Bar::new("opening")?, Opened::read(path)?);
            file.writable()?;
            let mut model = file.take_model()?;
            let stop_reason = bar.train(&mut model.learner, self.epochs);
            let published = learning::publish(&model, Some(file.published()))?;
            let trained = Trained::new(&model, &published, stop_reason);
            file.save(model, published).map(|()| trained)
        })
    }

    /// Leaves no model behind that lacks some of the examples, or that misreads them.
    async fn make_remotely(&self, remote: &mut RemoteModel) -> anyhow::Result<Trained> {
        let (settings, examples, entities) = self.read().await?;
        let (model, language, settings) = (remote.name.clone(), settings.language.clone(), Some(settings));
        match remote.client.create_model(proto::CreateModelRequest { model, settings, ..Default::default() }).await {
            Err(status) if status.code() == Code::AlreadyExists => bail!(
                "{}; extend it with `sentplan add` and `sentplan train --resume`, or delete it with `sentplan models delete`",
                status.message()
            ),
            outcome => outcome?,
        };
        let outcome = match remote.add(&entities, &examples, self.tolerance).await {
            (_, Err(error)) => Err(error),
            (_, Ok(())) => {
                let trained = train_remotely(remote, self.epochs).await?;
                trained.check(language.as_deref()).map(|()| trained)
            }
        };
        if outcome.is_err() && remote.delete().await.is_err() {
            print::note(format_args!("warning: the unfinished model {:?} is still on the server", remote.name));
        }
        outcome
    }
}

/// The model that training is about to replace. What is left of a damaged file cannot be kept.
fn replaced_model(path: &Path) -> anyhow::Result<Option<(Model, Published)>> {
    match ModelFile::read(path).and_then(|file| Ok((file.model()?, file.published()?))) {
        Ok(old) => Ok(Some(old)),
        Err(Error::Io(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(Error::NotAModel) => Ok(None),
        Err(error @ Error::Damaged(_)) => {
            print::note(format_args!("warning: nothing of {} is kept, as {error}", path.display()));
            Ok(None)
        }
        Err(error) => bail!("cannot keep the user's rules of {}, as {error}; choose another name", path.display()),
    }
}

async fn train_remotely(remote: &mut RemoteModel, epochs: Option<u32>) -> anyhow::Result<Trained> {
    let model = remote.name.clone();
    let request = proto::TrainRequest { model: model.clone(), epochs: epochs.map(|n| n as i32), ..Default::default() };
    let run = match remote.client.train(request).await {
        Ok(news) => follow(news.into_inner().map_ok(|news| news.run)).await,
        Err(status) if remote::reason(&status) == "ALREADY_TRAINING" => {
            print::note("the model is training already, so this watches that run");
            let news = remote.client.watch_run(proto::WatchRunRequest { model, ..Default::default() }).await?;
            follow(news.into_inner().map_ok(|news| news.run)).await
        }
        Err(status) => return Err(status.into()),
    };
    let run = run.context("lost sight of the run, which goes on; watch it again with --resume")?;
    if let Some(error) = &run.error {
        bail!("the run failed: {}", error.message);
    }
    ensure!(run.state() == RunState::Succeeded, "the run was cancelled");
    let (model, report) = (remote.describe().await?, remote.report().await?);
    Ok(Trained {
        report,
        rules: model.rule_count as usize,
        kept: [0, 0],
        epoch: model.epoch as u32,
        stop_reason: run.stop_reason(),
    })
}

/// Shows a run's progress, and returns its last state.
async fn follow(
    mut news: impl Stream<Item = Result<Option<proto::Run>, Status>> + Unpin,
) -> anyhow::Result<proto::Run> {
    let (bar, mut latest) = (Bar::new("waiting for the server")?, proto::Run::default());
    while let Some(run) = news.next().await {
        latest = run?.unwrap_or_default();
        latest.progress.iter().for_each(|progress| bar.epoch_done(progress));
    }
    Ok(latest)
}
