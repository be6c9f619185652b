//! A machine for compiled scripts. It panics at any cell of the wrong type, or outside the stack.

use maquette_nwscript::{Instruction, Opcode, Operands, decode};

#[derive(Clone, Debug, PartialEq)]
enum Cell {
    Int(i32),
    Float(f32),
    String(Vec<u8>),
    Object(i32),
    Base(usize),
}

/// A place in the code, with the stack and the base pointer to go on from there with.
#[derive(Default)]
struct Thread {
    next: usize,
    stack: Vec<Cell>,
    base: usize,
}

/// What a script prints, and then the result of a conditional. Actions run after it has ended.
pub fn run(file: &[u8]) -> String {
    let code = decode(file).unwrap();
    let (mut output, mut later) = (Vec::new(), Vec::new());
    let mut main = Thread::default();
    main.run(&code, &mut output, &mut later);
    output.extend(main.stack.iter().map(|cell| format!("={cell:?}")));
    while !later.is_empty() {
        later.remove(0).run(&code, &mut output, &mut later);
    }
    output.join(" ")
}

impl Thread {
    fn run(&mut self, code: &[Instruction], output: &mut Vec<String>, later: &mut Vec<Self>) {
        let (mut returns, mut stored) = (Vec::new(), None);
        for _ in 0..1_000_000 {
            let Instruction {
                opcode,
                types,
                operands,
                ..
            } = &code[self.next];
            self.next += 1;
            let top = self.stack.len();
            let is_global = matches!(
                opcode,
                Opcode::LoadGlobal
                    | Opcode::StoreGlobal
                    | Opcode::IncrementGlobal
                    | Opcode::DecrementGlobal
            );
            let origin = if is_global { self.base } else { top };
            let at = |offset: i32| origin.checked_add_signed(offset as isize / 4).unwrap();
            match (opcode, operands) {
                (Opcode::Reserve, _) => self.stack.push(match types {
                    3 => Cell::Int(0),
                    4 => Cell::Float(0.0),
                    5 => Cell::String(Vec::new()),
                    _ => Cell::Object(1),
                }),
                (Opcode::Constant, &Operands::Int(it)) => self.stack.push(if *types == 3 {
                    Cell::Int(it)
                } else {
                    Cell::Object(it)
                }),
                (Opcode::Constant, &Operands::Float(it)) => self.stack.push(Cell::Float(it)),
                (Opcode::Constant, Operands::String(it)) => {
                    self.stack.push(Cell::String(it.clone()))
                }
                (Opcode::LoadLocal | Opcode::LoadGlobal, &Operands::Cells(offset, size)) => {
                    self.stack
                        .extend_from_within(at(offset)..at(offset) + usize::from(size / 4));
                }
                (_, &Operands::Cells(offset, size)) => {
                    let copied = self.stack[top - usize::from(size / 4)..].to_vec();
                    for (index, cell) in copied.into_iter().enumerate() {
                        let old =
                            std::mem::replace(&mut self.stack[at(offset) + index], cell.clone());
                        assert_eq!(std::mem::discriminant(&old), std::mem::discriminant(&cell));
                    }
                }
                (Opcode::Drop, &Operands::Int(offset)) => self.stack.truncate(at(offset)),
                (_, &Operands::Int(offset)) => {
                    let Cell::Int(number) = &mut self.stack[at(offset)] else {
                        panic!("only an int steps")
                    };
                    let is_up = matches!(opcode, Opcode::IncrementLocal | Opcode::IncrementGlobal);
                    *number = number.wrapping_add(if is_up { 1 } else { -1 });
                }
                (_, &Operands::Target(address)) => {
                    returns.extend((*opcode == Opcode::Call).then_some(self.next));
                    let is_taken = match opcode {
                        Opcode::JumpIfZero => self.int() == 0,
                        Opcode::JumpUnlessZero => self.int() != 0,
                        _ => true,
                    };
                    if is_taken {
                        self.next = code
                            .binary_search_by_key(&address, |it| it.address)
                            .unwrap();
                    }
                }
                (Opcode::Return, _) => match returns.pop() {
                    Some(next) => self.next = next,
                    None => return,
                },
                (Opcode::SaveBase, _) => self
                    .stack
                    .push(Cell::Base(std::mem::replace(&mut self.base, top))),
                (Opcode::RestoreBase, _) => {
                    let Some(Cell::Base(base)) = self.stack.pop() else {
                        panic!("the stack is out of step")
                    };
                    self.base = base;
                }
                (_, &Operands::Destruct(sizes)) => {
                    let [all, offset, kept] = sizes.map(|size| usize::from(size / 4));
                    let whole = self.stack.split_off(top - all);
                    self.stack.extend_from_slice(&whole[offset..offset + kept]);
                }
                (_, &Operands::State(globals, locals)) => {
                    let [globals, locals] = [globals, locals].map(|size| size as usize / 4);
                    let stack = [
                        &self.stack[self.base - globals..self.base],
                        &self.stack[top - locals..],
                    ]
                    .concat();
                    stored = Some(Self {
                        next: self.next + 1,
                        stack,
                        base: globals,
                    });
                }
                (_, &Operands::Routine(5, 2)) => {
                    self.float();
                    later.push(stored.take().unwrap());
                }
                (_, &Operands::Routine(number, _)) => output.extend(self.routine(number)),
                (_, &Operands::Size(size)) => {
                    let both = self.stack.split_off(top - usize::from(size / 2));
                    let (left, right) = both.split_at(both.len() / 2);
                    self.stack.push(Cell::Int(
                        ((left == right) == (*opcode == Opcode::Equal)).into(),
                    ));
                }
                _ => self.operate(*opcode, *types),
            }
        }
        panic!("the script does not end");
    }

    fn routine(&mut self, number: u16) -> Option<String> {
        Some(match number {
            0 => self.int().to_string(),
            1 => format!("{:?}", self.float()),
            2 => String::from_iter(self.string().into_iter().map(char::from)),
            3 => {
                let said = self.int();
                self.stack.push(Cell::Int(said));
                format!("say{said}")
            }
            4 => {
                let parts = [self.float(), self.float(), self.float()];
                self.stack.extend(parts.map(Cell::Float));
                return None;
            }
            _ => format!("{}@{:?}", self.int(), self.stack.pop().unwrap()),
        })
    }

    fn operate(&mut self, opcode: Opcode, types: u8) {
        let result = match (opcode, types) {
            (Opcode::Negate, 4) => Cell::Float(-self.float()),
            (Opcode::Negate, _) => Cell::Int(self.int().wrapping_neg()),
            (Opcode::Not, _) => Cell::Int((self.int() == 0).into()),
            (Opcode::Complement, _) => Cell::Int(!self.int()),
            (Opcode::Equal | Opcode::NotEqual, _) => Cell::Int(
                ((self.stack.pop() == self.stack.pop()) == (opcode == Opcode::Equal)).into(),
            ),
            (_, 0x20) => Cell::Int(on_ints(opcode, self.int(), self.int())),
            (_, 0x21) => on_floats(opcode, self.float(), self.float()),
            (_, 0x25) => on_floats(opcode, self.float(), self.int() as f32),
            (_, 0x26) => on_floats(opcode, self.int() as f32, self.float()),
            (_, 0x23) => {
                let right = self.string();
                Cell::String([self.string(), right].concat())
            }
            _ => {
                let right = if types == 0x3B {
                    [self.float(); 3]
                } else {
                    self.vector()
                };
                let left = if types == 0x3C {
                    [self.float(); 3]
                } else {
                    self.vector()
                };
                return self
                    .stack
                    .extend([0, 1, 2].map(|axis| on_floats(opcode, right[axis], left[axis])));
            }
        };
        self.stack.push(result);
    }

    fn int(&mut self) -> i32 {
        let Some(Cell::Int(number)) = self.stack.pop() else {
            panic!("expected an int")
        };
        number
    }

    fn float(&mut self) -> f32 {
        let Some(Cell::Float(number)) = self.stack.pop() else {
            panic!("expected a float")
        };
        number
    }

    fn string(&mut self) -> Vec<u8> {
        let Some(Cell::String(text)) = self.stack.pop() else {
            panic!("expected a string")
        };
        text
    }

    fn vector(&mut self) -> [f32; 3] {
        let [z, y, x] = [self.float(), self.float(), self.float()];
        [x, y, z]
    }
}

fn on_ints(opcode: Opcode, right: i32, left: i32) -> i32 {
    match opcode {
        Opcode::And => (left != 0 && right != 0).into(),
        Opcode::Or => (left != 0 || right != 0).into(),
        Opcode::BitOr => left | right,
        Opcode::BitXor => left ^ right,
        Opcode::BitAnd => left & right,
        Opcode::ShiftLeft => left << right,
        Opcode::ShiftRight => left >> right,
        Opcode::ShiftRightUnsigned => (left.cast_unsigned() >> right).cast_signed(),
        Opcode::Add => left.wrapping_add(right),
        Opcode::Subtract => left.wrapping_sub(right),
        Opcode::Multiply => left.wrapping_mul(right),
        Opcode::Divide => left / right,
        Opcode::Remainder => left % right,
        _ => compare(opcode, left, right),
    }
}

fn on_floats(opcode: Opcode, right: f32, left: f32) -> Cell {
    Cell::Float(match opcode {
        Opcode::Add => left + right,
        Opcode::Subtract => left - right,
        Opcode::Multiply => left * right,
        Opcode::Divide => left / right,
        _ => return Cell::Int(compare(opcode, left, right)),
    })
}

fn compare<T: PartialOrd>(opcode: Opcode, left: T, right: T) -> i32 {
    i32::from(match opcode {
        Opcode::Less => left < right,
        Opcode::LessOrEqual => left <= right,
        Opcode::Greater => left > right,
        Opcode::GreaterOrEqual => left >= right,
        _ => panic!("{opcode:?} does not take these types"),
    })
}
