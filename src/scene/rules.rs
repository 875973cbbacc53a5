//! What the caller asks of a level, and what that comes to for each node.

use wildmatch::WildMatch;

use super::{Node, Scene};
use crate::error::require;
use crate::{Error, Length, Params, Result, Warning};

/// The settings for a level's colliders.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelParams {
    /// The settings for every node. A relative length is a share of the node's own mesh, and all else is measured in
    /// the world. By default the tolerance is [`TOLERANCE`](Self::TOLERANCE), and a scene with no units is in metres.
    pub fit: Params,
    /// Changes for some nodes. Of the rules that match a node and set the same thing, the last wins.
    pub rules: Vec<Rule>,
    /// The depth of the body behind a one-sided mesh, or zero for none. By default it is the tolerance.
    pub backing: Option<Length>,
}

/// What becomes of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It gets no collider.
    Skip,
    /// It never moves.
    Static,
    /// It is a body that the game moves.
    Kinematic,
    /// It is a body that the simulation moves.
    Dynamic,
}

/// Changes for the nodes that a pattern matches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    /// `NAME` or `extras.KEY:VALUE` match a node and all below it, and `material:NAME` the nodes that show that
    /// material. `*` and `?` stand for any text and any letter, and case is ignored.
    pub pattern: String,
    /// What becomes of the nodes. To skip a material is to leave out just its triangles.
    pub role: Option<Role>,
    /// Whether the nodes are never joined with their neighbours.
    pub apart: bool,
    /// Other settings. Those in which they differ from the level's are changed.
    pub fit: Option<Params>,
    /// The kilograms in a cubic metre of a dynamic body.
    pub density: Option<f64>,
    /// The kilograms of each dynamic body, in place of its density.
    pub mass: Option<f64>,
}

impl Default for LevelParams {
    fn default() -> Self {
        Self { fit: Params::default().tolerance(Self::TOLERANCE), rules: Vec::new(), backing: None }
    }
}

impl Rule {
    /// A rule that changes nothing yet.
    pub fn new(pattern: &str) -> Self {
        Self { pattern: pattern.into(), role: None, apart: false, fit: None, density: None, mass: None }
    }

    setters! { role: Role, apart: bool, fit: Params, density: f64, mass: f64 }
}

impl std::str::FromStr for Role {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        match word {
            "skip" => Ok(Self::Skip),
            "static" => Ok(Self::Static),
            "kinematic" => Ok(Self::Kinematic),
            "dynamic" => Ok(Self::Dynamic),
            _ => Err(Error::argument("rule", format!("`{word}` is not skip, static, kinematic or dynamic"))),
        }
    }
}

/// What the rules come to for one node.
#[derive(Clone, Default)]
pub(super) struct Choice {
    pub role: Option<Role>,
    pub is_apart: bool,
    /// The rules that change its settings.
    pub fit: Vec<usize>,
    /// The rule that says what it weighs.
    pub weight: Option<usize>,
    /// The material slots whose triangles are left out.
    pub skipped_slots: Vec<u32>,
}

impl LevelParams {
    /// The default tolerance: 2% of each mesh's diagonal, and at most 5 cm in the world.
    pub const TOLERANCE: Length = Length::RelativeOrMeters(0.02, 0.05);

    setters! { fit: Params, backing: Length }

    /// Adds a rule.
    #[must_use]
    pub fn rule(mut self, rule: Rule) -> Self {
        self.rules.push(rule);
        self
    }

    /// The settings as text, on top of a level's own defaults.
    #[cfg(feature = "bindings")]
    #[doc(hidden)]
    pub fn fit_from(settings: crate::settings::Settings) -> Result<Params> {
        settings.or_else("tolerance", &Self::TOLERANCE.to_string()).decompose()
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.rules
            .iter()
            .filter_map(|rule| rule.fit.as_ref())
            .chain([&self.fit])
            .try_for_each(Params::validate)?;
        for (name, value) in
            self.rules.iter().flat_map(|rule| [("density", rule.density), ("mass", rule.mass)])
        {
            require(
                value.is_none_or(|own| own > 0.0 && own.is_finite()),
                name,
                "must be positive and finite",
            )?;
        }
        let is_sound = |depth: Length| (0.0..f64::INFINITY).contains(&depth.resolve(1.0));
        require(self.backing.is_none_or(is_sound), "backing", "must be finite and not negative")
    }

    /// The choice for each node, and a warning for each rule that matches none.
    pub(super) fn choices(&self, scene: &Scene) -> (Vec<Choice>, Vec<Warning>) {
        let (mut choices, mut warnings) = (vec![Choice::default(); scene.nodes.len()], Vec::new());
        for (index, rule) in self.rules.iter().enumerate() {
            let (matches, slots) = matching(scene, &rule.pattern);
            if !matches.contains(&true) {
                warnings.push(Warning::IdleRule { pattern: rule.pattern.clone() });
            }
            for ((choice, node), _) in choices.iter_mut().zip(&scene.nodes).zip(matches).filter(|(_, is)| *is)
            {
                match (rule.role, node.mesh.and_then(|mesh| slots.get(mesh))) {
                    (Some(Role::Skip), Some(slots)) => choice.skipped_slots.extend(slots),
                    (role, _) => choice.role = role.or(choice.role),
                }
                choice.is_apart |= rule.apart;
                choice.fit.extend(rule.fit.as_ref().map(|_| index));
                choice.weight = rule.density.or(rule.mass).map(|_| index).or(choice.weight);
            }
        }
        let marked = choices.iter_mut().zip(scene.marked_to_skip()).filter(|(_, is_marked)| *is_marked);
        marked.for_each(|(choice, _)| choice.role = Some(Role::Skip));
        (choices, warnings)
    }
}

/// Whether `pattern` matches each node. For a material, also the slots that it matches in each mesh.
fn matching(scene: &Scene, pattern: &str) -> (Vec<bool>, Vec<Vec<u32>>) {
    if let Some(material) = pattern.strip_prefix("material:").map(WildMatch::new_case_insensitive) {
        let slots_of = |mesh: &crate::Mesh| {
            let mut used = mesh.materials().to_vec();
            used.dedup();
            used.retain(|&slot| material.matches(&mesh.material_names()[slot as usize]));
            used
        };
        let slots: Vec<Vec<u32>> = scene.meshes.iter().map(slots_of).collect();
        let shows = |node: &Node| node.mesh.is_some_and(|mesh| !slots[mesh].is_empty());
        return (scene.nodes.iter().map(shows).collect(), slots);
    }
    let extra = pattern.strip_prefix("extras.").and_then(|rest| rest.split_once(':'));
    let text = WildMatch::new_case_insensitive(extra.map_or(pattern, |(_, value)| value));
    let matches = scene.with_descendants(|_, node| match extra {
        Some((key, _)) => node.extras.iter().any(|(name, value)| name == key && text.matches(value)),
        None => text.matches(&node.name),
    });
    (matches, Vec::new())
}

impl Scene {
    /// For each node, whether it or one above it passes `test`.
    pub(crate) fn with_descendants(&self, test: impl Fn(usize, &Node) -> bool) -> Vec<bool> {
        let mut found: Vec<bool> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            found.push(node.parent.is_some_and(|parent| found[parent]) || test(found.len(), node));
        }
        found
    }

    /// For each node, whether its name says that it has no collider. Editors number a copy after that ending.
    pub(crate) fn marked_to_skip(&self) -> Vec<bool> {
        let is_number = |letter: char| letter.is_ascii_digit() || "._ ()".contains(letter);
        self.with_descendants(|_, node| {
            node.name.trim_end_matches(is_number).to_ascii_lowercase().ends_with("-nocol")
        })
    }
}
