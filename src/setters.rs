//! Macros for settings: their declaration, and their builder methods.

/// Builder methods that each set the field of the same name.
macro_rules! setters {
    ($($field:ident: $type:ty),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, value: $type) -> Self {
            self.$field = value.into();
            self
        }
    )*};
}

/// Declares a struct of settings, each once: its help, name, type and default.
///
/// Every front end takes its settings from here. The command shows the first line of the help. After the default,
/// `=> { unit: "X,Y,Z" }` changes what [`Setting`](crate::settings::Setting) takes from the type, and `=> hidden`
/// keeps a field from the front ends.
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $group:ident {
            $($(#[doc = $help:literal])* $access:vis $field:ident: $type:ty = $default:expr $(=> $more:tt)?,)*
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $group {
            $(
                $(#[doc = $help])*
                #[doc = concat!("\n By default `", stringify!($default), "`.")]
                $access $field: $type,
            )*
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        #[cfg(feature = "bindings")]
        impl crate::settings::Group for $group {
            fn fields() -> Vec<crate::settings::Field<Self>> {
                let all = [$(settings!(@field $field, &[$($help),*], $($more)?)),*];
                all.into_iter().flatten().collect()
            }
        }
    };
    (@field $field:ident, $help:expr, hidden) => { None };
    (@field $field:ident, $help:expr, $({ $($key:ident: $value:expr),* })?) => {
        Some(crate::settings::Field::<Self> {
            setting: crate::settings::Setting {
                $($($key: $value.into(),)*)?
                ..crate::settings::Setting::new(stringify!($field), $help, &Self::default().$field)
            },
            set: |group, text| crate::settings::Value::set(&mut group.$field, text),
        })
    };
}
