//! Finds the one object that a call means, in a frame that the game then holds for the call's next request.

use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, Result};
use serde_json::json;

use crate::Game;
use crate::game::LINGER;
use crate::selector::Matcher;
use crate::verdict::{Need, ops_of};
use crate::world::World;

const MAX_NAMED: usize = 12;

pub struct Aim<'a> {
    pub matcher: &'a Matcher,
    pub need: Need<'a>,
    pub inactive: bool,
}

impl Aim<'_> {
    /// All objects, and the target's place among them. It waits up to `limit` for the target to be usable.
    pub fn take(&self, game: &mut Game, limit: Duration) -> Result<(World, usize)> {
        // From the first frame that is seen, so that a scene that was still loading does not use the time up.
        let mut first_seen = None;
        loop {
            let mut world = game.look(&json!({"inactive": self.inactive}), LINGER)?;
            let deadline = *first_seen.get_or_insert_with(Instant::now) + limit;
            let error = match self.find_in(game, &mut world)? {
                Ok(at) => return Ok((world, at)),
                Err(error) => error,
            };
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() || error.code == Code::Ambiguous {
                return Err(self.explained(game, error));
            }
            let mut query = self.matcher.query(false);
            (query["probe"], query["inactive"]) = ((self.need != Need::Nothing).into(), self.inactive.into());
            game.watch(&query, left, |world| self.judge(world).is_ok())?;
        }
    }

    /// Probes the candidates in `world`. The outer error is the link's, and the inner one the verdict.
    pub fn find_in(&self, game: &mut Game, world: &mut World) -> Result<Result<usize>> {
        let mut candidates = self.matcher.matches(world);
        candidates.retain(|at| self.need != Need::Nothing && self.need.may_be_met_by(&world.objects[*at]));
        if !candidates.is_empty() {
            world.absorb(game.look(&json!({"ids": world.ids(&candidates), "probe": true}), LINGER)?);
        }
        Ok(self.judge(world))
    }

    /// Looks once more, to tell an object that is inactive from one that is not there.
    pub fn explained(&self, game: &mut Game, verdict: Error) -> Error {
        if verdict.code != Code::NotFound {
            return verdict;
        }
        game.look(&json!({"inactive": true}), 0).map_or(verdict, |world| self.matcher.not_found(&world))
    }

    fn judge(&self, world: &World) -> Result<usize> {
        let matches = self.matcher.matches(world);
        let Some(&first) = matches.first() else {
            return Err(Error::not_found(format!("The game has no object {}.", self.matcher.wording())));
        };
        let those = |test: &dyn Fn(usize) -> bool| matches.iter().copied().filter(|at| test(*at)).collect::<Vec<_>>();
        let mut fitting = those(&|at| self.need.is_met_by(&world.objects[at]));
        if fitting.is_empty() {
            fitting = those(&|at| self.need.may_be_met_by(&world.objects[at]));
        }
        let problem = |at: usize| self.need.problem(&world.objects[at], world.screen);
        let usable: Vec<_> = fitting.iter().copied().filter(|at| problem(*at).is_none()).collect();
        match usable[..] {
            [only] => Ok(only),
            [] if fitting.is_empty() => Err(self.unfit(world, first)),
            [] => {
                let worded = |at: &usize| Some(format!("{} {}.", world.paths[*at], problem(*at)?));
                let problems: Vec<_> = fitting.iter().take(MAX_NAMED).filter_map(worded).collect();
                Err(Error::new(Code::NotDone, problems.join(" "))
                    .next_step("A player could not use it either. `unity_game actions` lists what one can."))
            }
            _ => {
                let named = usable.iter().take(MAX_NAMED).map(|at| {
                    let label = world.text(*at).map(|text| format!(" \"{text:.40}\"")).unwrap_or_default();
                    format!("id {} ({}{label})", world.objects[*at].id, world.paths[*at])
                });
                let message = format!("There are {} objects {}.", usable.len(), self.matcher.wording());
                Err(Error::new(Code::Ambiguous, message).accepted(named).next_step("Give one's `id`, or an `index`."))
            }
        }
    }

    fn unfit(&self, world: &World, at: usize) -> Error {
        let object = &world.objects[at];
        let mut above = std::iter::successors(world.parents[at], |at| world.parents[*at]);
        let next_step = match above.find(|above| self.need.is_met_by(&world.objects[*above])) {
            Some(above) => format!("{} does: name that.", world.paths[above]),
            None => "`unity_game actions` lists what can be done.".into(),
        };
        let offered = ops_of(object).into_iter().chain(object.operators.iter().map(String::as_str));
        Error::invalid(format!("{} {}.", world.paths[at], self.need.lack())).accepted(offered).next_step(next_step)
    }
}
