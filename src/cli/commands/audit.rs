//! `audit`: proves a draw method fair or biased.

use std::io::{self, Write};

use clap::ValueEnum;
use itertools::Itertools;
use shakmaty::Color;

use crate::cli::flags::{DestinationFlags, ROW_FORMATS, StartFlags};
use crate::cli::path_check::{CommandFiles, Overwrite};
use crate::draw::{Audit, Fraction, Method, audit_pool};
use crate::formats::{Cell, Format};
use crate::start::Starts;
use crate::text::{counted, grouped};

/// Prove a draw method fair or biased, by enumerating every outcome of its procedure
///
/// If the pool is not the 960 starts of Chess960, the procedure begins again whenever it gives a
/// start outside the pool.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
        fractal960 audit\n  \
        fractal960 audit one-die\n  \
        fractal960 audit five-dice --no-undefended-pawn")]
pub(crate) struct AuditArgs {
    /// The method [default: all of them]
    #[arg(ignore_case = true)]
    method: Option<Method>,
    #[command(flatten)]
    pool: StartFlags,
    #[command(flatten)]
    destination: DestinationFlags,
}

const COLUMNS: &[&str] = &[
    "method",
    "reachable",
    "uniform",
    "min_probability",
    "max_probability",
    "total_variation",
    "expected_throws",
    "min_fraction",
    "max_fraction",
    "total_variation_fraction",
    "expected_throws_fraction",
    "class_fractions",
    "class_sizes",
    "most_favoured",
    "starts",
];
const TABLE_COLUMNS: &[&str] =
    &["method", "reachable", "fair", "least likely", "most likely", "bias", "throws"];

/// At most this many starts are named as examples of each probability.
const MAX_EXAMPLES: usize = 6;

/// The audit of one method, whose outcomes are indices into the pool.
struct MethodAudit<'a> {
    method: Method,
    audit: Audit<usize>,
    pool: &'a Starts,
}

impl AuditArgs {
    pub(super) fn list_files(&self, files: &mut CommandFiles) {
        self.destination.list_files(files);
        self.pool.list_files(files, Overwrite::Never);
    }
}

pub(super) fn run(args: &AuditArgs) -> anyhow::Result<()> {
    let destination = args.destination.prepare(ROW_FORMATS)?;
    let methods = match &args.method {
        Some(method) => std::slice::from_ref(method),
        None => Method::value_variants(),
    };
    let pool = args.pool.load_non_empty()?.without_repeats();
    let mut audits = Vec::new();
    for &method in methods {
        audits.push(MethodAudit { method, audit: audit_pool(method, &pool)?, pool: &pool });
    }

    if destination.format != Format::Table {
        destination.write_rows(COLUMNS, audits.iter().map(MethodAudit::cells))
    } else if let [only] = &audits[..] {
        destination.write(&mut |out| only.write_explanation(out))
    } else {
        destination.write_rows(TABLE_COLUMNS, audits.iter().map(MethodAudit::table_cells))?;
        note!(
            "Key: bias: the share of draws that would have to change to make the method fair (its \
             total variation). throws: the mean number for one start."
        );
        Ok(())
    }
}

fn decimal(fraction: Fraction) -> f64 {
    *fraction.numer() as f64 / *fraction.denom() as f64
}

impl MethodAudit<'_> {
    /// Returns the number of a start of the pool if it is mirrored, and otherwise its id.
    fn start_name(&self, index: usize) -> Cell {
        let start = self.pool.at(index);
        match start.number(Color::White) {
            Some(number) if start.is_mirrored() => number.into(),
            _ => start.id().into(),
        }
    }

    fn cells(&self) -> Vec<Cell> {
        let audit = &self.audit;
        let (min_probability, max_probability) = audit.extremes();
        let figures =
            [min_probability, max_probability, audit.total_variation(), audit.expected_throws];
        let class_fractions = audit.classes.keys().map(|fraction| fraction.to_string().into());
        let class_sizes = audit.classes.values().map(|starts| starts.len().into());
        let most_favoured = match audit.classes.get(&max_probability) {
            Some(starts) if !audit.is_uniform() => {
                starts.iter().map(|&index| self.start_name(index)).collect()
            }
            _ => Vec::new(),
        };

        let mut cells = vec![
            self.method.to_string().into(),
            audit.reachable().into(),
            audit.is_uniform().into(),
        ];
        cells.extend(figures.map(|figure| decimal(figure).into()));
        cells.extend(figures.map(|figure| figure.to_string().into()));
        cells.push(Cell::List(class_fractions.collect()));
        cells.push(Cell::List(class_sizes.collect()));
        cells.push(Cell::List(most_favoured));
        cells.push(audit.starts().into());
        cells
    }

    fn table_cells(&self) -> Vec<Cell> {
        let audit = &self.audit;
        let (min_probability, max_probability) = audit.extremes();
        let uniform = if audit.is_uniform() { "yes" } else { "no" };
        vec![
            self.method.to_string().into(),
            audit.reachable().into(),
            uniform.into(),
            min_probability.to_string().into(),
            max_probability.to_string().into(),
            Cell::rounded(decimal(audit.total_variation()), 4),
            Cell::rounded(decimal(audit.expected_throws), 2),
        ]
    }

    /// Writes the verdict, the probabilities of the starts, and how many throws a draw takes.
    fn write_explanation(&self, out: &mut dyn Write) -> io::Result<()> {
        let audit = &self.audit;
        writeln!(
            out,
            "{} is {}. It can reach {} of the {}.\n",
            self.method,
            if audit.is_uniform() { "fair" } else { "biased" },
            grouped(audit.reachable()),
            counted(audit.starts(), "start")
        )?;
        for (&probability, starts) in audit.classes.iter().rev() {
            let ratio = decimal(probability / audit.fair_share());
            write!(
                out,
                "{:>5} starts at {probability}, {ratio:.3} times a fair share",
                starts.len()
            )?;
            if !audit.is_uniform() {
                let examples =
                    starts.iter().take(MAX_EXAMPLES).map(|&index| self.start_name(index));
                write!(out, ", such as {}", examples.format(", "))?;
            }
            writeln!(out)?;
        }
        let variation = audit.total_variation();
        writeln!(
            out,
            "\nTotal variation from a fair draw: {variation} = {:.4}",
            decimal(variation)
        )?;

        let mean = audit.expected_throws;
        let range = match audit.throws {
            Some((min, max)) if min == max => format!("always {min}"),
            Some((min, max)) => format!("always {min} to {max}"),
            None => "with no upper bound".into(),
        };
        writeln!(out, "Throws: {mean} = {:.2} on average, {range}", decimal(mean))
    }
}
