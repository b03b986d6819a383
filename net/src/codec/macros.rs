//! One macro for each kind of declaration. A schema may name a type `Option` or `Result`, so every path is whole.

#[doc(hidden)]
#[macro_export]
macro_rules! __table {
    ($name:ident { $($slot:literal: $presence:ident $field:ident = $default:expr,)* }) => {
        impl $crate::codec::Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::codec::Value for $name {
            type Ready = $crate::codec::Offset;

            fn read(reader: &mut $crate::codec::Reader<'_>, at: usize) -> $crate::codec::Result<Self> {
                reader.table(at, |_table| {
                    $(let $field = $crate::codec::Field::get(_table, $slot)?;)*
                    Ok(Self { $($field: $crate::codec::field!(read $presence $name $field $default),)* })
                })
            }

            fn prepare(&self, builder: &mut $crate::codec::Builder) -> Self::Ready {
                $(let $field = $crate::codec::stage($crate::codec::field!(write $presence self.$field), builder, $slot);)*
                $crate::codec::write_table(builder, |_builder| { $($field(_builder);)* })
            }
        }

        impl $crate::Message for $name {
            fn encode(&self) -> $crate::codec::Vec<u8> {
                $crate::codec::encode(|builder| $crate::codec::Value::prepare(self, builder))
            }

            fn decode(bytes: &[u8]) -> $crate::codec::Result<Self> {
                $crate::codec::Value::read(&mut $crate::codec::Reader::new(bytes), 0)
            }
        }
    };
}

/// What an absent field is read as, and when a field is written.
#[doc(hidden)]
#[macro_export]
macro_rules! __field {
    (read required $name:ident $field:ident $default:expr) => {
        match $field {
            Some(value) => value,
            None => {
                $crate::codec::bad(concat!("`", stringify!($name), ".", stringify!($field), "` is missing"))?
            }
        }
    };
    (read optional $name:ident $field:ident $default:expr) => {
        $field
    };
    (read $other:ident $name:ident $field:ident $default:expr) => {
        $field.unwrap_or($default)
    };
    (write optional $value:expr) => {
        $value.as_ref()
    };
    (write unless_empty $value:expr) => {
        Some(&$value).filter(|list| !list.is_empty())
    };
    (write $other:ident $value:expr) => {
        Some(&$value)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __inline {
    ($($name:ty)*) => {$(
        impl $crate::codec::Value for $name {
            type Ready = $crate::codec::Packed<Self>;

            fn read(reader: &mut $crate::codec::Reader<'_>, at: usize) -> $crate::codec::Result<Self> {
                reader.inline(at)
            }

            fn prepare(&self, _: &mut $crate::codec::Builder) -> $crate::codec::Packed<Self> {
                $crate::codec::Packed(*self)
            }
        }
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __structure {
    ($name:ident, $size:literal, $alignment:literal { $($offset:literal: $field:ident,)* }) => {
        $crate::codec::inline!($name);

        impl $crate::codec::Inline for $name {
            const SIZE: usize = $size;
            const ALIGNMENT: usize = $alignment;

            fn unpack(bytes: &[u8]) -> $crate::codec::Result<Self> {
                Ok(Self { $($field: $crate::codec::Inline::unpack(&bytes[$offset..])?,)* })
            }

            fn pack(self, bytes: &mut [u8]) {
                $($crate::codec::Inline::pack(self.$field, &mut bytes[$offset..]);)*
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __enumeration {
    ($name:ident $(else $other:ident)?, $number:ty { $($value:literal: $variant:ident,)* }) => {
        $crate::codec::inline!($name);

        impl $crate::codec::Default for $name {
            fn default() -> Self {
                [$(Self::$variant),*][0]
            }
        }

        impl $crate::codec::Inline for $name {
            const SIZE: usize = size_of::<$number>();
            const ALIGNMENT: usize = size_of::<$number>();

            fn unpack(bytes: &[u8]) -> $crate::codec::Result<Self> {
                match <$number as $crate::codec::Inline>::unpack(bytes)? {
                    $($value => Ok(Self::$variant),)*
                    other => $crate::codec::bad(format_args!("{other} is no `{}`", stringify!($name)))$(.or(Ok(Self::$other)))?,
                }
            }

            fn pack(self, bytes: &mut [u8]) {
                <$number as $crate::codec::Inline>::pack(match self { $(Self::$variant => $value,)* }, bytes);
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __union {
    ($name:ident { $($tag:literal: $variant:ident,)* }) => {
        impl $crate::codec::Default for $name {
            fn default() -> Self {
                let members: &[fn() -> Self] = &[$(|| Self::$variant($crate::codec::default())),*];
                members[0]()
            }
        }

        impl $crate::codec::Field for $name {
            type Ready = (u8, $crate::codec::Offset);

            fn get(
                table: &mut $crate::codec::Table<'_, '_>,
                slot: u16,
            ) -> $crate::codec::Result<$crate::codec::Option<Self>> {
                match <u8 as $crate::codec::Field>::get(table, slot)?.unwrap_or(0) {
                    0 => Ok(None),
                    $($tag => Ok($crate::codec::Field::get(table, slot + 1)?.map(Self::$variant)),)*
                    other => $crate::codec::bad(format_args!("{other} is no member of `{}`", stringify!($name))),
                }
            }

            fn ready(&self, builder: &mut $crate::codec::Builder) -> (u8, $crate::codec::Offset) {
                match self {
                    $(Self::$variant(member) => ($tag, $crate::codec::Value::prepare(member, builder)),)*
                }
            }

            fn put((tag, member): (u8, $crate::codec::Offset), builder: &mut $crate::codec::Builder, slot: u16) {
                <$crate::codec::String as $crate::codec::Field>::put(member, builder, slot + 1);
                <u8 as $crate::codec::Field>::put(tag, builder, slot);
            }
        }

        impl $crate::Message for $name {
            fn encode(&self) -> $crate::codec::Vec<u8> {
                $crate::codec::encode(|builder| {
                    let put = $crate::codec::stage(Some(self), builder, 0);
                    $crate::codec::write_table(builder, put)
                })
            }

            fn decode(bytes: &[u8]) -> $crate::codec::Result<Self> {
                match $crate::codec::Reader::new(bytes).table(0, |table| $crate::codec::Field::get(table, 0))? {
                    Some(value) => Ok(value),
                    None => $crate::codec::bad(concat!("a `", stringify!($name), "` is empty")),
                }
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __member {
    ($name:ident::$variant:ident($table:ident)) => {
        impl ::std::convert::From<$table> for $name {
            fn from(member: $table) -> Self {
                Self::$variant(::std::convert::From::from(member))
            }
        }
    };
}
