//! How a Rust type looks in OpenCL C.

#![doc(hidden)]

use std::fmt;

/// A type's layout and its C counterpart.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct CType {
    pub size: usize,
    pub align: usize,
    pub shape: Shape,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar(Number),
    Vector(Number, usize),
    Array(&'static CType, usize),
    /// Its fields leave no gaps.
    Struct {
        name: &'static str,
        fields: &'static [Field],
    },
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    pub ty: &'static CType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    Double,
}

impl CType {
    pub const fn of<T>(shape: Shape) -> Self {
        Self {
            size: size_of::<T>(),
            align: align_of::<T>(),
            shape,
        }
    }

    /// Whether `number` occurs anywhere in this type.
    pub(crate) fn contains(&self, number: Number) -> bool {
        match self.shape {
            Shape::Scalar(own) | Shape::Vector(own, _) => own == number,
            Shape::Array(element, _) => element.contains(number),
            Shape::Struct { fields, .. } => fields.iter().any(|field| field.ty.contains(number)),
        }
    }
}

impl Number {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Char => "char",
            Self::Uchar => "uchar",
            Self::Short => "short",
            Self::Ushort => "ushort",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Long => "long",
            Self::Ulong => "ulong",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }
}

impl fmt::Display for CType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut ty, mut lengths) = (self, Vec::new());
        loop {
            match ty.shape {
                Shape::Scalar(number) => break f.write_str(number.name())?,
                Shape::Vector(number, lanes) => break write!(f, "{}{lanes}", number.name())?,
                Shape::Struct { name, .. } => break f.write_str(name)?,
                Shape::Array(element, len) => {
                    lengths.push(len);
                    ty = element;
                }
            }
        }
        lengths.iter().try_for_each(|len| write!(f, "[{len}]"))
    }
}
