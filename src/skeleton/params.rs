//! What the caller asks of a ragdoll.

use crate::error::require;
use crate::{Length, Params, Result, ShapeKind};

/// The settings for a ragdoll. Patterns match the names of bones, with `*` and `?`, and ignore case.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RagdollParams {
    /// The settings for every limb. A relative length is a share of the whole character's diagonal. By default a
    /// limb is one part: a capsule if that is within 1.5%, and otherwise a hull. It is `loose`, as no limb rests alone.
    pub fit: Params,
    /// Other settings, for the limbs whose bones match a pattern. The last match wins.
    pub bones: Vec<(String, Params)>,
    /// Whether the bones that match a pattern are joined to their parents, whatever their size. The last match wins.
    pub joined: Vec<(String, bool)>,
    /// A bone with less than this share of the volume is joined to its parent. By default 0.004.
    pub least_share: f64,
    /// The smallest bones are joined to their parents until no more limbs than this are left. By default 24.
    pub max_limbs: usize,
    /// How many degrees a joint may turn beyond what the animations show. By default 10, or 40 if there are none.
    pub slack: Option<f64>,
}

impl Default for RagdollParams {
    fn default() -> Self {
        Self {
            fit: Params::default()
                .tolerance(Self::TOLERANCE)
                .shapes(&[ShapeKind::Capsule, ShapeKind::Hull])
                .max_hulls(1)
                .loose(true),
            bones: Vec::new(),
            joined: Vec::new(),
            least_share: 0.004,
            max_limbs: 24,
            slack: None,
        }
    }
}

impl RagdollParams {
    const TOLERANCE: Length = Length::Relative(0.015);

    setters! { fit: Params, least_share: f64, max_limbs: usize, slack: f64 }

    /// Adds settings for the limbs whose bones match `pattern`.
    #[must_use]
    pub fn bone(mut self, pattern: &str, params: Params) -> Self {
        self.bones.push((pattern.into(), params));
        self
    }

    /// Joins the bones that match `pattern` to their parents.
    #[must_use]
    pub fn join(mut self, pattern: &str) -> Self {
        self.joined.push((pattern.into(), true));
        self
    }

    /// Makes each bone that matches `pattern` a limb, however small it is.
    #[must_use]
    pub fn keep(mut self, pattern: &str) -> Self {
        self.joined.push((pattern.into(), false));
        self
    }

    /// The settings as text, on top of a ragdoll's own defaults. A tolerance lifts the limit of one part.
    #[cfg(feature = "bindings")]
    #[doc(hidden)]
    pub fn fit_from(settings: crate::settings::Settings) -> Result<Params> {
        let settings = match settings.gives("tolerance") {
            true => settings,
            false => settings.or_else("tolerance", &Self::TOLERANCE.to_string()).or_else("max_hulls", "1"),
        };
        let settings = settings.or_else("loose", "true");
        // Some settings go only with hulls.
        settings.clone().or_else("shapes", "capsule,hull").decompose().or_else(|_| settings.decompose())
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.bones.iter().map(|(_, params)| params).chain([&self.fit]).try_for_each(Params::validate)?;
        require((0.0..=1.0).contains(&self.least_share), "least_share", "must be from 0 to 1")?;
        require(self.max_limbs > 0, "max_limbs", "must be at least 1")?;
        require(
            self.slack.is_none_or(|degrees| (0.0..=180.0).contains(&degrees)),
            "slack",
            "must be from 0 to 180",
        )
    }
}
