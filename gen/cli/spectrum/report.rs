//! What `hdlgen spectrum` prints: one structure's curve, or the ranking of several.

use std::io::Write;

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::cli::pair_run;
use crate::cli::table::{row, table};
use crate::scattering::job::Computed;
use crate::scattering::options::{BIso, Function, SpectrumOptions};
use crate::scattering::solution::Solvent;
use crate::support::json::joined;
use crate::support::units::{compact, counted, figure, rounded};

/// A column's name and values.
type Column = (String, Vec<f64>);

pub struct Report<'a> {
    pub file: String,
    /// How many were averaged, if all were asked for.
    pub models: Option<usize>,
    pub options: &'a SpectrumOptions,
    pub computed: Computed,
}

impl Report<'_> {
    fn solvent(&self) -> Solvent {
        self.computed.solvent.unwrap_or(Solvent::TYPICAL)
    }

    pub fn particle(&self) -> String {
        let (summary, solvent) = (&self.computed.summary, self.solvent());
        let what = match &summary.composition {
            Some(it) => {
                format!("{}, {}, {} Da", counted(summary.particles as u64, "atom"), it.formula, figure(it.mass))
            }
            None => counted(summary.particles as u64, "weighted point"),
        };
        let rg = summary.radius_of_gyration(solvent).map_or("undefined".to_owned(), |rg| format!("{} A", figure(rg)));
        let over = self.models.map(|count| format!(", over {}", counted(count as u64, "model"))).unwrap_or_default();
        let (dmax, forward) = (figure(summary.dmax), compact(summary.forward_intensity(solvent), 5));
        format!("particle: {what}, Rg {rg}, Dmax {dmax} A, I(0) {forward}{over}")
    }

    /// The fitted and the given parameters that this spectrum has, by name.
    fn parameters(&self) -> Vec<(&'static str, f64)> {
        let (solvent, fit) = (self.computed.solvent, self.computed.fitted.as_ref().map(|(.., fit)| fit));
        let b_iso = |choice| if let BIso::Given(value) = choice { Some(value) } else { fit.map(|fit| fit.b_iso) };
        let (function, q_range) = (self.options.function, self.options.q_range());
        let all = [
            ("chi2", fit.map(|fit| fit.chi2)),
            ("scale", fit.map(|fit| fit.scale)),
            ("c1", solvent.map(|solvent| solvent.c1)),
            ("c2", solvent.map(|solvent| solvent.c2)),
            ("offset", fit.and_then(|fit| fit.offset)),
            ("b_iso", self.options.b_iso.and_then(b_iso)),
            ("q_min", function.is_total().then_some(*q_range.start())),
            ("q_max", function.is_total().then_some(*q_range.end())),
            ("q_damp", (function == Function::Gr).then(|| self.options.q_damp.unwrap_or(0.0))),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    pub fn parameter_lines(&self) -> Vec<String> {
        self.parameters().iter().map(|(name, value)| format!("{name} = {}", compact(*value, 5))).collect()
    }

    /// All but the curve itself.
    pub fn keys(&self) -> Value {
        let (summary, solvent) = (&self.computed.summary, self.solvent());
        let composition = summary.composition.as_ref();
        let mut keys = json!({
            "particles": summary.particles, "atoms": composition.map(|_| summary.particles),
            "formula": composition.map(|it| &it.formula), "mass": composition.map(|it| rounded(it.mass, 12)),
            "rg": summary.radius_of_gyration(solvent), "dmax": summary.dmax, "i0": summary.forward_intensity(solvent),
        });
        if self.options.function != Function::Pr {
            keys["q_max"] = json!(self.computed.q_max);
        }
        if let Some(models) = self.models {
            keys["models"] = json!(models);
        }
        for (name, value) in self.parameters() {
            keys[name] = json!(value);
        }
        keys
    }

    fn columns(&self) -> Vec<Column> {
        let (Computed { fitted, places, values, spread, .. }, function) = (&self.computed, self.options.function);
        let (mut name, across) = (function.names()[0], if function.is_of_distance() { "r" } else { "q" });
        let mut columns = vec![(across.to_owned(), places.clone())];
        if let Some((curve, ..)) = fitted {
            columns.push(("I_measured".to_owned(), curve.points.iter().map(|point| point.intensity).collect()));
            columns.push(("sigma".to_owned(), curve.points.iter().map(|point| point.sigma).collect()));
            name = "I_fitted";
        }
        columns.push((name.to_owned(), values.clone()));
        let spread = self.models.map(|_| spread.clone().unwrap_or(vec![0.0; values.len()]));
        columns.extend(spread.map(|spread| (format!("{}_spread", function.names()[0]), spread)));
        columns
    }

    pub fn column_keys(&self) -> Map<String, Value> {
        self.columns().into_iter().map(|(name, values)| (name.to_lowercase(), Value::from(values))).collect()
    }

    pub fn write_table(&self, sink: &mut dyn Write) -> Result<()> {
        let plan = pair_run::comments(&self.computed.plan, self.computed.summary.particles);
        let unit = if self.options.function.is_of_distance() { "r is in A" } else { "q is in 1/A" };
        let columns = self.columns();
        let names = columns.iter().map(|column| column.0.as_str()).collect::<Vec<_>>().join(" ");
        let comments = [vec![self.particle()], plan, self.parameter_lines(), vec![unit.to_owned(), names]].concat();
        comments.iter().try_for_each(|comment| writeln!(sink, "# {comment}"))?;
        for (row, place) in columns[0].1.iter().enumerate() {
            write!(sink, "{place}")?;
            columns[1..].iter().try_for_each(|(_, values)| write!(sink, " {:.8e}", values[row]))?;
            writeln!(sink)?;
        }
        Ok(())
    }
}

/// A row for each structure. The best must come first.
pub fn ranking(reports: &[Report]) -> String {
    let all: Vec<Value> = reports.iter().map(Report::keys).collect();
    let mut names = vec!["chi2", "scale", "c1", "c2", "offset", "b_iso", "models", "rg", "dmax"];
    names.retain(|name| all.iter().any(|keys| keys.get(name).is_some()));
    let mut rows = vec![[row!["# rank"], names.iter().map(|name| name.to_string()).collect(), row!["file"]].concat()];
    for (rank, (report, keys)) in (1..).zip(reports.iter().zip(&all)) {
        let values = names.iter().map(|name| keys[name].as_f64().map_or("-".to_owned(), |value| compact(value, 5)));
        rows.push([row![rank], values.collect(), row![report.file.replace(char::is_control, " ")]].concat());
    }
    table(&format!("{}l", "r".repeat(1 + names.len())), &rows)
}

/// The same as JSON, each with its fit.
pub fn ranking_json(reports: &[Report]) -> Value {
    let entry = |(rank, report): (usize, &Report)| {
        joined([json!({ "rank": rank, "file": report.file }), report.keys(), report.column_keys().into()])
    };
    (1..).zip(reports).map(entry).collect()
}
