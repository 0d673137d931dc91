//! Lambdas. One has no type until it meets a delegate's, so overload resolution tries its body on each candidate.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::locals::View;
use super::nested::Head;
use super::overloads::Given;
use super::{Binder, Kind, Node};
use crate::diagnostic::Problem;
use crate::limits::MAX_LAMBDA_TRIALS;
use crate::rules;
use crate::symbols::{Parameter, Type};
use crate::syntax::{self, Passing, Span};

/// A lambda that waits for its delegate type.
pub(crate) struct Lambda<'a> {
    syntax: &'a syntax::Lambda<'a>,
    /// The types of its parameters, if they are written.
    pub(super) written: Option<Vec<Type>>,
    view: View<'a>,
    is_checked: bool,
    span: Span,
}

#[derive(Default)]
struct Trial {
    errors: Vec<Problem>,
    result: Option<Type>,
}

/// Without this memory, lambdas inside lambdas would be bound exponentially often.
#[derive(Default)]
pub(super) struct Trials {
    /// By the lambda, its result, and the types of its parameters and of all the variables that it sees.
    known: HashMap<(Span, Option<Type>, Vec<Type>), Rc<Trial>>,
    last_failure: HashMap<Span, Rc<Trial>>,
}

pub(super) type SharedTrials = Rc<RefCell<Trials>>;

impl<'a> Binder<'_, 'a> {
    pub(super) fn lambda(&mut self, syntax: &'a syntax::Lambda<'a>, span: Span) -> Node<'a> {
        let parameters = syntax.parameters.as_deref().unwrap_or_default();
        let written = Vec::from_iter(parameters.iter().filter_map(|it| Some(self.resolve_type(it.ty.as_ref()?))));
        let is_odd = |it: &syntax::Parameter| {
            it.default.is_some()
                || it.is_params
                || it.ty.is_none() && (it.passing != Passing::Value || !written.is_empty())
        };
        if parameters.iter().any(is_odd) {
            let message = "A lambda's parameters all have types or are all bare names, and have no defaults";
            return self.error(&rules::DECLARATION, span, message);
        }
        let written = (!written.is_empty()).then_some(written);
        let lambda = Lambda { syntax, written, view: self.locals.view(), is_checked: self.is_checked, span };
        Node::new(Kind::Lambda(Box::new(lambda)), Type::UNTYPED, span)
    }

    /// Whether the lambda can have these parameters.
    fn takes(lambda: &Lambda, parameters: &[Parameter]) -> bool {
        let Some(own) = &lambda.syntax.parameters else {
            return parameters.iter().all(|it| it.passing != Passing::Out);
        };
        let is_same = |(own, wanted): (&Type, &Parameter)| *own == wanted.ty || own.is_error() || wanted.ty.is_error();
        own.iter().map(|it| it.passing).eq(parameters.iter().map(|it| it.passing))
            && lambda.written.iter().flatten().zip(parameters).all(is_same)
    }

    /// Gives the function, and with no `result` the types that it returns.
    fn bind_lambda(
        &mut self,
        lambda: &Lambda<'a>,
        parameters: &[Parameter<'a>],
        result: Option<Type>,
    ) -> (usize, Vec<Type>) {
        let Lambda { syntax, span, .. } = *lambda;
        let named = parameters.iter().enumerate().map(|(index, parameter)| match &syntax.parameters {
            Some(own) => Parameter { name: own[index].name.text, span: own[index].name.span, ..*parameter },
            None => Parameter { name: "", span, ..*parameter },
        });
        let head = Head {
            name: "lambda",
            span,
            parameters: named.collect(),
            result: result.unwrap_or(Type::ERROR),
            is_static: syntax.is_static,
            ..Head::default()
        };
        let (index, view) = (self.add_function(head), self.locals.enter(lambda.view.clone()));
        let is_checked = std::mem::replace(&mut self.is_checked, lambda.is_checked);
        let returned = self.write_function(index, result.is_none(), |binder| binder.code(&syntax.body));
        self.is_checked = is_checked;
        self.locals.enter(view);
        (index, returned)
    }

    fn trial(&self, lambda: &Lambda<'a>, parameters: &[Parameter<'a>], result: Option<Type>) -> Rc<Trial> {
        let types = parameters.iter().map(|it| it.ty).chain(self.locals.types_in(&lambda.view));
        let key = (lambda.span, result, types.collect());
        let known = self.trials.borrow().known.get(&key).cloned();
        let trial = known.unwrap_or_else(|| {
            let mut binder = self.fork();
            if self.trials.borrow().known.len() >= MAX_LAMBDA_TRIALS {
                binder.error(
                    &rules::TOO_LARGE,
                    lambda.span,
                    "These lambdas have too many meanings: give their parameters types",
                );
                return Rc::new(Trial { errors: binder.problems, result: None });
            }
            let (index, returned) = binder.bind_lambda(lambda, parameters, result);
            if result.is_some_and(|ty| ty != Type::VOID) && binder.can_end(index) {
                binder.error(&rules::CONTROL_FLOW, lambda.span, "Not every path of `lambda` returns a value");
            }
            binder.problems.retain(Problem::is_error);
            let trial = Rc::new(Trial { result: binder.common_type(&returned), errors: binder.problems });
            self.trials.borrow_mut().known.insert(key, trial.clone());
            trial
        });
        if !trial.errors.is_empty() {
            self.trials.borrow_mut().last_failure.insert(lambda.span, trial.clone());
        }
        trial
    }

    pub(super) fn lambda_converts(&self, lambda: &Lambda<'a>, to: Type) -> bool {
        self.world.delegate(to).is_some_and(|(parameters, result)| {
            Self::takes(lambda, &parameters) && self.trial(lambda, &parameters, Some(result)).errors.is_empty()
        })
    }

    /// What it returns when it has these parameters.
    pub(super) fn lambda_result(&self, lambda: &Lambda<'a>, parameters: &[Parameter<'a>]) -> Option<Type> {
        Self::takes(lambda, parameters).then(|| self.trial(lambda, parameters, None).result)?
    }

    pub(super) fn convert_lambda(&mut self, lambda: &Lambda<'a>, to: Type) -> Node<'a> {
        let message = match self.world.delegate(to) {
            _ if to.is_error() => return Node::error(lambda.span),
            Some((parameters, result)) if Self::takes(lambda, &parameters) => {
                let (index, _) = self.bind_lambda(lambda, &parameters, Some(result));
                return self.closure(index, to, lambda.span);
            }
            Some(_) => format!("The lambda's parameters are not those of `{}`", self.show(to)),
            None => {
                format!("A lambda becomes a delegate such as `Action` or `Func<int>`, and `{}` is none", self.show(to))
            }
        };
        self.error(&rules::CONVERSION, lambda.span, message)
    }

    /// Where no overload applies, an error inside a lambda is the likely cause. Reports any.
    pub(super) fn explain_lambdas(&mut self, given: &[Given<'a>]) -> bool {
        let (count, trials) = (self.problems.len(), self.trials.borrow());
        for argument in given {
            if let Kind::Lambda(lambda) = &argument.node.kind {
                self.problems
                    .extend(trials.last_failure.get(&lambda.span).into_iter().flat_map(|it| &it.errors).cloned());
            }
        }
        self.problems.len() > count
    }
}
