//! The `.ncs` format: writing instructions, and reading them back.
//!
//! Numbers are big-endian. An instruction is an opcode, a type byte and its operands. Offsets and
//! sizes on the stack are in bytes, of which a cell has four.

use std::fmt;

const SIGNATURE: &[u8] = b"NCS V1.0\x42";
/// The signature, and then the size of the file.
const HEADER_LENGTH: usize = SIGNATURE.len() + 4;

macro_rules! opcodes {
    ($($name:ident = $code:literal $mnemonic:literal,)*) => {
        /// What an instruction does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Opcode {
            $(#[doc = concat!("`", $mnemonic, "`.")] $name = $code,)*
        }

        impl Opcode {
            /// The name that other tools and their documents have for it.
            pub fn mnemonic(self) -> &'static str {
                match self {
                    $(Self::$name => $mnemonic,)*
                }
            }

            fn of(code: u8) -> Option<Self> {
                match code {
                    $($code => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

opcodes! {
    StoreLocal = 0x01 "CPDOWNSP",
    Reserve = 0x02 "RSADD",
    LoadLocal = 0x03 "CPTOPSP",
    Constant = 0x04 "CONST",
    Routine = 0x05 "ACTION",
    And = 0x06 "LOGAND",
    Or = 0x07 "LOGOR",
    BitOr = 0x08 "INCOR",
    BitXor = 0x09 "EXCOR",
    BitAnd = 0x0A "BOOLAND",
    Equal = 0x0B "EQUAL",
    NotEqual = 0x0C "NEQUAL",
    GreaterOrEqual = 0x0D "GEQ",
    Greater = 0x0E "GT",
    Less = 0x0F "LT",
    LessOrEqual = 0x10 "LEQ",
    ShiftLeft = 0x11 "SHLEFT",
    ShiftRight = 0x12 "SHRIGHT",
    ShiftRightUnsigned = 0x13 "USHRIGHT",
    Add = 0x14 "ADD",
    Subtract = 0x15 "SUB",
    Multiply = 0x16 "MUL",
    Divide = 0x17 "DIV",
    Remainder = 0x18 "MOD",
    Negate = 0x19 "NEG",
    Complement = 0x1A "COMP",
    Drop = 0x1B "MOVSP",
    Jump = 0x1D "JMP",
    Call = 0x1E "JSR",
    JumpIfZero = 0x1F "JZ",
    Return = 0x20 "RETN",
    Destruct = 0x21 "DESTRUCT",
    Not = 0x22 "NOT",
    DecrementLocal = 0x23 "DECSP",
    IncrementLocal = 0x24 "INCSP",
    JumpUnlessZero = 0x25 "JNZ",
    StoreGlobal = 0x26 "CPDOWNBP",
    LoadGlobal = 0x27 "CPTOPBP",
    DecrementGlobal = 0x28 "DECBP",
    IncrementGlobal = 0x29 "INCBP",
    SaveBase = 0x2A "SAVEBP",
    RestoreBase = 0x2B "RESTOREBP",
    StoreState = 0x2C "STORE_STATE",
    Nothing = 0x2D "NOP",
}

/// The type byte of an operation on two structs or two vectors as wholes.
pub const STRUCTS: u8 = 0x24;

/// One instruction of a compiled script.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// Where it is in the file.
    pub address: usize,
    /// What it does.
    pub opcode: Opcode,
    /// The type of the values that it works on, or of the pair of them.
    pub types: u8,
    /// What follows the type.
    pub operands: Operands,
}

/// The operands of an instruction.
#[derive(Clone, Debug, PartialEq)]
pub enum Operands {
    /// It has none.
    None,
    /// A whole number, an object, or an offset on the stack.
    Int(i32),
    /// A float.
    Float(f32),
    /// Text, in the games' encoding.
    String(Vec<u8>),
    /// The address that a jump or a call goes to.
    Target(usize),
    /// An offset on the stack, and the size of what is there.
    Cells(i32, u16),
    /// The size of each of two structs.
    Size(u16),
    /// The number of an engine routine, and how many arguments it is given.
    Routine(u16, u8),
    /// The size of what is dropped, and the offset and the size of the part of it that is kept.
    Destruct([u16; 3]),
    /// The sizes of the globals and of the locals that an action takes along.
    State(u32, u32),
}

/// Why some bytes are not a compiled script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadBytecode {
    /// Where the instruction at fault starts.
    pub address: usize,
    /// What is wrong, in lower case.
    pub cause: &'static str,
}

/// The instructions of an `.ncs` file.
pub fn decode(file: &[u8]) -> Result<Vec<Instruction>, BadBytecode> {
    let code = file
        .get(HEADER_LENGTH..)
        .filter(|_| file.starts_with(SIGNATURE));
    let mut rest = code.ok_or(BadBytecode {
        address: 0,
        cause: "it is not a compiled script",
    })?;
    let mut instructions = Vec::new();
    while !rest.is_empty() {
        let address = file.len() - rest.len();
        let fault = |cause| BadBytecode { address, cause };
        let [code, types] = take(&mut rest).ok_or(fault("the file ends inside an instruction"))?;
        let opcode = Opcode::of(code).ok_or(fault("there is no such instruction"))?;
        let operands = read_operands(opcode, types, address, &mut rest);
        let operands = operands.ok_or(fault(
            "an instruction's operands are cut short or out of range",
        ))?;
        instructions.push(Instruction {
            address,
            opcode,
            types,
            operands,
        });
    }
    Ok(instructions)
}

fn read_operands(opcode: Opcode, types: u8, address: usize, rest: &mut &[u8]) -> Option<Operands> {
    use Opcode as Op;
    let int = |rest: &mut &[u8]| take(rest).map(i32::from_be_bytes);
    let short = |rest: &mut &[u8]| take(rest).map(u16::from_be_bytes);
    Some(match (opcode, types) {
        (Op::StoreLocal | Op::LoadLocal | Op::StoreGlobal | Op::LoadGlobal, _) => {
            Operands::Cells(int(rest)?, short(rest)?)
        }
        (Op::Constant, 0x04) => Operands::Float(f32::from_be_bytes(take(rest)?)),
        (Op::Constant, 0x05) => {
            let length = usize::from(short(rest)?);
            Operands::String(rest.split_off(..length)?.to_vec())
        }
        (
            Op::Constant
            | Op::Drop
            | Op::DecrementLocal
            | Op::IncrementLocal
            | Op::DecrementGlobal
            | Op::IncrementGlobal,
            _,
        ) => Operands::Int(int(rest)?),
        (Op::Routine, _) => Operands::Routine(short(rest)?, *rest.split_off_first()?),
        (Op::Equal | Op::NotEqual, STRUCTS) => Operands::Size(short(rest)?),
        (Op::Jump | Op::Call | Op::JumpIfZero | Op::JumpUnlessZero, _) => {
            Operands::Target(address.checked_add_signed(int(rest)? as isize)?)
        }
        (Op::Destruct, _) => Operands::Destruct([short(rest)?, short(rest)?, short(rest)?]),
        (Op::StoreState, _) => {
            Operands::State(int(rest)?.cast_unsigned(), int(rest)?.cast_unsigned())
        }
        _ => Operands::None,
    })
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

impl fmt::Display for BadBytecode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "at byte {}: {}", self.address, self.cause)
    }
}

impl std::error::Error for BadBytecode {}

/// Writes instructions, and works out their jumps at the end.
pub struct Assembler {
    bytes: Vec<u8>,
    /// The address of each label, once it has been placed.
    labels: Vec<usize>,
    /// The address of each jump, and where it goes.
    jumps: Vec<(usize, Label)>,
}

/// A place in the code that can be jumped to before it has been reached.
#[derive(Clone, Copy, Debug)]
pub struct Label(usize);

impl Assembler {
    pub fn new() -> Self {
        Self {
            bytes: [SIGNATURE, &[0; 4]].concat(),
            labels: Vec::new(),
            jumps: Vec::new(),
        }
    }

    pub fn length(&self) -> usize {
        self.bytes.len()
    }

    /// Adds an instruction, with its operands as they are in the file.
    pub fn emit(&mut self, opcode: Opcode, types: u8, operands: &[&[u8]]) {
        self.bytes.extend([opcode as u8, types]);
        operands
            .iter()
            .for_each(|operand| self.bytes.extend_from_slice(operand));
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() - 1)
    }

    /// Has a label stand for the next instruction.
    pub fn place(&mut self, label: Label) {
        self.labels[label.0] = self.bytes.len();
    }

    /// Adds a jump or a call.
    pub fn jump(&mut self, opcode: Opcode, target: Label) {
        self.jumps.push((self.bytes.len(), target));
        self.emit(opcode, 0, &[&[0; 4]]);
    }

    pub fn finish(mut self) -> Vec<u8> {
        for (address, Label(index)) in self.jumps {
            let distance = self.labels[index] as i32 - address as i32;
            self.bytes[address + 2..address + 6].copy_from_slice(&distance.to_be_bytes());
        }
        let length = self.bytes.len() as u32;
        self.bytes[SIGNATURE.len()..HEADER_LENGTH].copy_from_slice(&length.to_be_bytes());
        self.bytes
    }
}
