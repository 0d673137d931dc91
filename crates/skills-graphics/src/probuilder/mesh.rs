//! A ProBuilder mesh as its scene has it, and the parts of it that a call names.

use std::collections::{BTreeSet, HashMap};

use scenewright_skills::{Call, Error, Result, Target};
use scenewright_yaml::{Guid, Value};

use crate::shared::{XYZ, address, list, need_script};

const SCRIPT: Guid = Guid(0x8233d903_36aea430_98adf6db_abd606a2);

pub type Edge = [usize; 2];

pub struct Face {
    /// Three for each triangle.
    pub indexes: Vec<usize>,
    pub submesh: i64,
}

pub struct Mesh {
    pub target: Target,
    pub address: String,
    pub positions: Vec<[f64; 3]>,
    pub faces: Vec<Face>,
}

impl Face {
    /// They are a list only where the package's source is here to give their type.
    fn read(face: &Value) -> Self {
        let blob = face.get("m_Indexes").and_then(Value::text).unwrap_or_default();
        let packed = (0..blob.len() / 8).filter_map(|at| u32::from_str_radix(blob.get(at * 8..at * 8 + 8)?, 16).ok());
        let listed = list(face, "m_Indexes").iter().filter_map(|index| usize::try_from(index.integer()?).ok());
        let indexes = packed.map(|index| index.swap_bytes() as usize).chain(listed).collect();
        Self { indexes, submesh: face.get("m_SubmeshIndex").and_then(Value::integer).unwrap_or_default() }
    }

    /// Its outline, in the direction of its winding.
    pub fn edges(&self) -> Vec<Edge> {
        let triangles = self.indexes.as_chunks::<3>().0.iter();
        let all: Vec<Edge> = triangles.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        let known: BTreeSet<_> = all.iter().copied().collect();
        all.into_iter().filter(|&[a, b]| !known.contains(&[b, a])).collect()
    }
}

impl Mesh {
    pub fn named(call: &Call) -> Result<Self> {
        Self::of(call, call.target()?)
    }

    pub fn of(call: &Call, target: Target) -> Result<Self> {
        let (component, file) = (need_script(call, &target, SCRIPT, "ProBuilderMesh")?, call.file_of(&target)?);
        let body = call.project().values(&file, component)?.body;
        let point = |point: &Value| XYZ.map(|axis| point.get(axis).and_then(Value::float).unwrap_or_default());
        let positions = list(&body, "m_Positions").iter().map(point).collect();
        let faces = list(&body, "m_Faces").iter().map(Face::read).collect();
        Ok(Self { address: address(call, &target)?, target, positions, faces })
    }

    /// Those of `faceIndexes`, or all.
    pub fn chosen_faces(&self, call: &Call) -> Result<Vec<usize>> {
        indexes(call, "faceIndexes", self.faces.len())
    }

    pub fn chosen_vertices(&self, call: &Call) -> Result<Vec<usize>> {
        indexes(call, "vertexIndexes", self.positions.len())
    }

    pub fn chosen_edges(&self, call: &Call, parameter: &str) -> Result<Vec<Edge>> {
        let edge = |typed: &str| {
            let (a, b) = typed.split_once('-').ok_or_else(|| {
                Error::invalid(format!("`{parameter}` has {typed:.40}, which is no edge."))
                    .next_step("Give two vertices, as in 0-1.")
            })?;
            Ok([index(parameter, a, self.positions.len())?, index(parameter, b, self.positions.len())?])
        };
        parts(call.args.need(parameter)?).map(edge).collect()
    }

    /// Faces share no vertices, so an edge is known by where its ends are.
    pub fn ends(&self, edge: Edge) -> [[i64; 3]; 2] {
        edge.map(|at| self.positions.get(at).copied().unwrap_or_default().map(|part| (part * 1e4).round() as i64))
    }

    /// The faces along each edge, in the direction in which they run it.
    pub fn faces_by_edge(&self, faces: &[usize]) -> HashMap<[[i64; 3]; 2], Vec<usize>> {
        let mut found: HashMap<_, Vec<usize>> = HashMap::new();
        for face in faces {
            self.faces[*face]
                .edges()
                .into_iter()
                .for_each(|edge| found.entry(self.ends(edge)).or_default().push(*face));
        }
        found
    }

    /// In each connected patch of these faces, those whose winding is the rarer one.
    pub fn misturned(&self, faces: &[usize]) -> Vec<usize> {
        let (by_edge, mut is_turned, mut found) = (self.faces_by_edge(faces), HashMap::new(), Vec::new());
        for start in faces {
            if is_turned.contains_key(start) {
                continue;
            }
            is_turned.insert(*start, false);
            let (mut waiting, mut sides) = (vec![(*start, false)], [Vec::new(), Vec::new()]);
            while let Some((face, turned)) = waiting.pop() {
                sides[usize::from(turned)].push(face);
                for [a, b] in self.faces[face].edges().into_iter().map(|edge| self.ends(edge)) {
                    // Neighbours that agree run their shared edge in opposite directions.
                    for (ends, side) in [([b, a], turned), ([a, b], !turned)] {
                        for other in by_edge.get(&ends).into_iter().flatten() {
                            is_turned.entry(*other).or_insert_with(|| {
                                waiting.push((*other, side));
                                side
                            });
                        }
                    }
                }
            }
            let [same, other] = sides;
            found.extend(if other.len() <= same.len() { other } else { same });
        }
        found.sort_unstable();
        found
    }
}

/// A JSON list for such a parameter arrives as its text.
fn parts(typed: &str) -> impl Iterator<Item = &str> {
    let parts = typed.trim().trim_matches(['[', ']']).split(',').map(|part| part.trim().trim_matches('"'));
    parts.filter(|part| !part.is_empty())
}

pub fn index(parameter: &str, typed: &str, count: usize) -> Result<usize> {
    typed.trim().parse().ok().filter(|index| *index < count).ok_or_else(|| {
        Error::invalid(format!("`{parameter}` has {typed:.40}, and the mesh has {count}, counted from 0."))
            .next_step("`probuilder_get_info` gives the counts.")
    })
}

fn indexes(call: &Call, parameter: &str, count: usize) -> Result<Vec<usize>> {
    let Some(typed) = call.args.raw_text(parameter).filter(|typed| !typed.is_empty()) else {
        return Ok((0..count).collect());
    };
    let mut all = parts(typed).map(|part| index(parameter, part, count)).collect::<Result<Vec<_>>>()?;
    let mut seen = BTreeSet::new();
    all.retain(|index| seen.insert(*index));
    // The editor would take an empty list for every face.
    if all.is_empty() {
        return Err(Error::invalid(format!("`{parameter}` names nothing.")).next_step("Give indexes such as 0,1,2."));
    }
    Ok(all)
}
