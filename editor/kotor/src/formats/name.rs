//! How resources are named.

use std::{fmt, path::Path};

/// A resource's type, by its number. One that has no extension here is carried all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResType(pub u16);

/// A resref, in lower case, and a type. Its text form is a file's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResName {
    stem: String,
    kind: ResType,
}

macro_rules! types {
    ($($name:ident $number:literal)*) => {
        impl ResType {
            $(
                #[doc = concat!("The type of ", stringify!($name), " files.")]
                pub const $name: Self = Self($number);
            )*
            /// The type of `.2da` files.
            pub const TWO_DA: Self = Self(2017);
            const NAMES: &[(Self, &str)] = &[$((Self::$name, stringify!($name)),)* (Self::TWO_DA, "2DA")];
        }
    };
}

types! {
    TGA 3 WAV 4 TXT 10 MDL 2002 NSS 2009 NCS 2010 MOD 2011 ARE 2012 IFO 2014 BIC 2015 WOK 2016
    TLK 2018 TXI 2022 GIT 2023 BTI 2024 UTI 2025 BTC 2026 UTC 2027 DLG 2029 ITP 2030 UTT 2032
    DDS 2033 UTS 2035 LTR 2036 GFF 2037 FAC 2038 UTE 2040 UTD 2042 UTP 2044 GUI 2047 UTM 2051
    DWK 2052 PWK 2053 JRL 2056 SAV 2057 UTW 2058 SSF 2060 LYT 3000 VIS 3001 RIM 3002 PTH 3003
    LIP 3004 TPC 3007 MDX 3008 ERF 9997 BIF 9998 KEY 9999
}

impl ResType {
    /// The types that an area's objects and items are made from.
    pub const BLUEPRINTS: [Self; 9] = [
        Self::UTC,
        Self::UTD,
        Self::UTP,
        Self::UTT,
        Self::UTE,
        Self::UTW,
        Self::UTS,
        Self::UTM,
        Self::UTI,
    ];

    /// In any letter case. An unknown type's extension is `type` and its number.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let known = Self::NAMES
            .iter()
            .find(|(_, name)| name.eq_ignore_ascii_case(extension));
        known
            .map(|&(kind, _)| kind)
            .or_else(|| extension.strip_prefix("type")?.parse().ok().map(Self))
    }

    /// The type that a file's extension names.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::from_extension(path.extension()?.to_str()?)
    }

    /// Whether resources of this type are read as GFF. BIC, BTC, BTI and `.gff` files are not.
    pub fn is_gff(self) -> bool {
        let others = [
            Self::ARE,
            Self::IFO,
            Self::GIT,
            Self::PTH,
            Self::DLG,
            Self::JRL,
            Self::FAC,
            Self::GUI,
            Self::ITP,
        ];
        Self::BLUEPRINTS.contains(&self) || others.contains(&self)
    }

    /// Whether the game has each resource of this type once for all modules, and reads it from none of them.
    pub fn is_shared(self) -> bool {
        [Self::TWO_DA, Self::JRL, Self::TLK].contains(&self)
    }

    /// What a resource of this type is called.
    pub fn title(self) -> &'static str {
        match self {
            Self::UTC => "Creature",
            Self::UTD => "Door",
            Self::UTP => "Placeable",
            Self::UTT => "Trigger",
            Self::UTE => "Encounter",
            Self::UTW => "Waypoint",
            Self::UTS => "Sound",
            Self::UTM => "Store",
            Self::UTI => "Item",
            Self::DLG => "Conversation",
            Self::NSS | Self::NCS => "Script",
            _ => "Resource",
        }
    }

    /// The resource of this type with a resref, which is put in lower case.
    pub fn named(self, stem: &str) -> ResName {
        ResName {
            stem: stem.to_ascii_lowercase(),
            kind: self,
        }
    }
}

impl fmt::Display for ResType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::NAMES.iter().find(|(kind, _)| kind == self) {
            Some((_, name)) => f.write_str(&name.to_ascii_lowercase()),
            None => write!(f, "type{}", self.0),
        }
    }
}

impl ResName {
    /// The most characters that a resref can have.
    pub const LONGEST: usize = 16;

    /// Reads a name like `m01aa.git`. `None` if the extension is of no known type.
    pub fn parse(file_name: &str) -> Option<Self> {
        let (stem, extension) = file_name.rsplit_once('.')?;
        Some(ResType::from_extension(extension)?.named(stem))
    }

    /// The resource that a loose file stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::parse(path.file_name()?.to_str()?)
    }

    /// The resref, in lower case.
    pub fn stem(&self) -> &str {
        &self.stem
    }

    /// The type.
    pub fn kind(&self) -> ResType {
        self.kind
    }

    /// A resref that is like some text, and is safe in every format that names resources.
    pub fn stem_like(text: &str) -> String {
        let safe = |letter: char| match letter {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '-' => letter.to_ascii_lowercase(),
            _ => '_',
        };
        text.chars().take(Self::LONGEST).map(safe).collect()
    }

    /// Why some text cannot be a resref, if it cannot. The reason follows the text in a sentence.
    pub fn objection(stem: &str) -> Option<&'static str> {
        if !stem
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && !br#"/\:*?"<>|"#.contains(&byte))
        {
            Some("has a space or a sign that the game's names cannot have")
        } else {
            (stem.len() > Self::LONGEST).then_some("is over 16 characters long")
        }
    }
}

impl fmt::Display for ResName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.stem, self.kind)
    }
}
