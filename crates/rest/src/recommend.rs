//! Ranks the skills for an intent: by stems and synonyms, with rare words counting for more.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value as Json, json};

use crate::failure::{ErrorCode, Failure};
use crate::manifest::{self, Row};
use crate::wire::{Answer, Query};
use crate::words::{is_filler, split, stem};
use crate::{Server, lock};

/// Lines of a word of the skills, and the words that may mean it.
const SYNONYMS: &str = include_str!("../data/synonyms.txt");
const MAX_INTENT_CHARS: usize = 1_000;
/// What a match in each field is worth.
const FIELDS: [(&str, f64); 5] =
    [("name", 3.0), ("tag", 2.0), ("category", 1.8), ("description", 1.5), ("parameter", 0.8)];
const SYNONYM: f64 = 0.7;
const MISSPELLING: f64 = 0.7;
/// For a skill whose whole name the intent accounts for.
const WHOLE_NAME: f64 = 1.0;
/// Brings the scores to where 10 is a high confidence.
const SCALE: f64 = 0.4;

pub struct Index {
    /// For each stem, the rows that have it, each with its best field.
    postings: BTreeMap<String, BTreeMap<usize, usize>>,
    names: Vec<Vec<String>>,
    synonyms: HashMap<String, Vec<String>>,
    /// Of scripts that have no spaces, and so are looked for as parts of the intent.
    unspaced: Vec<(&'static str, String)>,
}

#[derive(Default, Clone)]
struct Match {
    score: f64,
    on: BTreeSet<String>,
}

impl Index {
    pub fn new(rows: &[Row]) -> Self {
        let (mut postings, mut names) = (BTreeMap::<_, BTreeMap<_, _>>::new(), Vec::new());
        let stems = |text: &str| Vec::from_iter(split(text).iter().filter(|it| !is_filler(it)).map(|it| stem(it)));
        for (row, (module, skill)) in rows.iter().enumerate() {
            let parameters = Vec::from_iter(skill.parameters().iter().map(|parameter| parameter.name)).join(" ");
            for (field, text) in
                [skill.name, skill.tags, module.name, skill.description, &parameters].iter().enumerate()
            {
                for stem in stems(text) {
                    postings.entry(stem).or_default().entry(row).or_insert(field);
                }
            }
            names.push(stems(skill.name));
        }
        let (mut synonyms, mut unspaced) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (meant, others) in SYNONYMS.lines().filter_map(|line| line.split_once(':')) {
            for other in others.split_whitespace() {
                match other.is_ascii() {
                    true => synonyms.entry(stem(other)).or_default().push(stem(meant)),
                    false => unspaced.push((other, stem(meant))),
                }
            }
        }
        Self { postings, names, synonyms, unspaced }
    }

    fn rarity(&self, stem: &str) -> f64 {
        // A word that many skills only mention is still telling where it is a name.
        let weight = |field: &usize| FIELDS[*field].1 / FIELDS[0].1;
        let rows: f64 = self.postings.get(stem).map_or(0.0, |rows| rows.values().map(weight).sum());
        (1.0 + self.names.len() as f64 / (rows + 2.0)).ln()
    }

    /// For each word of the intent, the stems that it may mean and how surely.
    fn meanings(&self, intent: &str) -> BTreeMap<String, Vec<(String, f64)>> {
        let (words, mut all) = (split(intent), BTreeMap::new());
        // "game object" and "nav mesh" are one word in a skill's name.
        let joined = words.windows(2).map(<[String]>::concat).filter(|word| self.postings.contains_key(&stem(word)));
        for word in words.iter().cloned().chain(joined).filter(|word| !is_filler(word)) {
            let own = stem(&word);
            let mut meanings: Vec<_> =
                self.synonyms.get(&own).into_iter().flatten().map(|it| (it.clone(), SYNONYM)).collect();
            if meanings.is_empty() && own.len() > 4 && !self.postings.contains_key(&own) {
                let is_near = |known: &&String| {
                    known.len() > 4 && known.len().abs_diff(own.len()) < 2 && strsim::osa_distance(known, &own) == 1
                };
                meanings.extend(self.postings.keys().filter(is_near).map(|known| (known.clone(), MISSPELLING)));
            }
            meanings.push((own.clone(), 1.0));
            all.insert(own, meanings);
        }
        for (_, meant) in self.unspaced.iter().filter(|(word, _)| intent.contains(word)) {
            all.insert(meant.clone(), vec![(meant.clone(), 1.0)]);
        }
        all
    }

    fn matches(&self, intent: &str) -> Vec<Match> {
        let (mut all, mut sureness) = (vec![Match::default(); self.names.len()], HashMap::<String, f64>::new());
        for meanings in self.meanings(intent).into_values() {
            let mut best = HashMap::<usize, (f64, usize, &str)>::new();
            for (stem, sure) in &meanings {
                sureness.entry(stem.clone()).and_modify(|known| *known = known.max(*sure)).or_insert(*sure);
                let rarity = self.rarity(stem);
                for (row, field) in self.postings.get(stem).into_iter().flatten() {
                    let score = sure * rarity * FIELDS[*field].1;
                    if best.get(row).is_none_or(|known| known.0 < score) {
                        best.insert(*row, (score, *field, stem));
                    }
                }
            }
            for (row, (score, field, stem)) in best {
                // Several words that all mean one stem say little more than one.
                let is_new = all[row].on.insert(format!("{}:{stem}", FIELDS[field].0));
                all[row].score += if is_new { score } else { score / 3.0 };
            }
        }
        for (found, name) in all.iter_mut().zip(&self.names) {
            let covered: f64 = name.iter().filter_map(|stem| sureness.get(stem)).sum();
            found.score *= SCALE * (1.0 + WHOLE_NAME * covered / name.len().max(1) as f64);
        }
        all
    }
}

/// UnitySkills' points, for comparison: they count a keyword wherever it is part of the text.
fn by_keywords((module, skill): Row, intent: &str) -> Match {
    let (mut found, intent) = (Match::default(), intent.to_lowercase());
    let keywords: BTreeSet<_> = intent.split([' ', '+', '_', ',']).filter(|word| !word.is_empty()).collect();
    let texts = [("name", skill.name, 3.0), ("tag", skill.tags, 2.0), ("description", skill.description, 1.0)];
    for (field, text, points) in texts.map(|(field, text, points)| (field, text.to_lowercase(), points)) {
        for keyword in keywords.iter().filter(|keyword| text.contains(**keyword)) {
            found.on.insert(format!("{field}:{keyword}"));
            found.score += points;
        }
    }
    for (field, name) in
        [("category", module.name.to_lowercase()), ("operation", manifest::operation(skill).to_lowercase())]
    {
        if keywords.contains(&*name) {
            found.on.insert(format!("{field}:{name}"));
            found.score += 2.0;
        }
    }
    found
}

impl Server {
    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.rows))
    }

    fn ranked(&self, matches: Vec<Match>) -> Vec<(Row, Match)> {
        let mut ranked: Vec<_> = self.rows.iter().copied().zip(matches).filter(|(_, it)| it.score > 0.0).collect();
        ranked.sort_by(|one, other| other.1.score.total_cmp(&one.1.score));
        ranked
    }

    /// For a name that is no skill.
    pub(crate) fn related(&self, typed: &str) -> Vec<&'static str> {
        let typed = typed.chars().take(80).collect::<String>().to_lowercase();
        let names = self.rows.iter().map(|(_, skill)| skill.name);
        let mut related: Vec<_> = names.filter(|name| strsim::osa_distance(name, &typed) <= 2).collect();
        related.sort_by_key(|name| strsim::osa_distance(name, &typed));
        let alike = self.ranked(self.index().matches(&typed)).into_iter().map(|((_, skill), _)| skill.name);
        let more: Vec<_> = alike.filter(|name| !related.contains(name)).take(5).collect();
        related.into_iter().chain(more).take(5).collect()
    }

    pub(crate) fn recommend(&self, query: &Query) -> Answer {
        let intent: String = query.need("intent")?.chars().take(MAX_INTENT_CHARS).collect();
        let (top, with_schema) = (query.count("topN", 10, 1..=50)?, query.flag("includeSchema")? == Some(true));
        let mut matches = match query.text("scoring")? {
            None => self.index().matches(&intent),
            Some("keywords") => self.rows.iter().map(|row| by_keywords(*row, &intent)).collect(),
            Some(_) => {
                return Err(Failure::new(ErrorCode::SemanticInvalid, "`scoring` takes only `keywords`.").status(400));
            }
        };
        let records = lock(&self.records);
        for ((_, skill), found) in self.rows.iter().zip(&mut matches).filter(|(_, found)| found.score > 0.0) {
            found.score = (found.score - records.penalty(skill.name)).max(found.score.min(0.1));
        }
        drop(records);
        let ranked = self.ranked(matches);
        let result = |(row @ (module, skill), Match { score, on }): &(Row, Match)| {
            let score = score.ceil() as u32;
            let confidence = match score {
                10.. => "high",
                5.. => "medium",
                _ => "low",
            };
            json!({
                "name": skill.name, "description": skill.description, "category": module.name, "score": score,
                "confidence": confidence, "matchedOn": on, "schema": with_schema.then(|| manifest::entry(*row)),
            })
        };
        let results: Json = ranked.iter().take(top).map(result).collect();
        Ok(json!({"intent": intent, "topN": top, "totalMatches": ranked.len(), "results": results}))
    }
}
