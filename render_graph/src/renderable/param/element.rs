use super::ParamType;

/// One element of a shader's [array](crate::Shader::array): a number, a vector, a [`Color`](crate::Color), a matrix,
/// or a tuple of up to 12 elements.
///
/// A tuple holds the fields of the WGSL struct in their order. Each is put where WGSL has it, so there is no
/// padding to get wrong.
pub trait ArrayElement: Packed {}

/// Cannot be named outside the crate, which leaves these methods free to change.
pub trait Packed {
    /// Adds the type of each field.
    fn types(types: &mut Vec<ParamType>);
    /// Adds the words of each field, with no gaps.
    fn pack(&self, words: &mut Vec<u32>);
}

impl<E: ArrayElement> ArrayElement for &E {}

impl<E: ArrayElement> Packed for &E {
    fn types(types: &mut Vec<ParamType>) {
        E::types(types);
    }

    fn pack(&self, words: &mut Vec<u32>) {
        E::pack(self, words);
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $first_value:ident $($type:ident $value:ident)*) => {
        impl<$first: ArrayElement, $($type: ArrayElement),*> ArrayElement for ($first, $($type),*) {}

        impl<$first: ArrayElement, $($type: ArrayElement),*> Packed for ($first, $($type),*) {
            fn types(types: &mut Vec<ParamType>) {
                $first::types(types);
                $($type::types(types);)*
            }

            fn pack(&self, words: &mut Vec<u32>) {
                let ($first_value, $($value),*) = self;
                $first_value.pack(words);
                $($value.pack(words);)*
            }
        }

        tuples!($($type $value)*);
    };
}

tuples!(A a B b C c D d E e F f G g H h I i J j K k L l);
