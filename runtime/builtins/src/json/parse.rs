//! Turns JSON text of either width into values.

use gbc_core::*;
use smallvec::SmallVec;

use super::revive::Records;
use super::shapes::{Place, Predictions, build_object};
use super::text::plain_length;

pub(super) fn parse(vm: &Vm, text: JsString, records: Option<&mut Records>) -> Completion {
    with_units!(text.chars(), |text| {
        let mut parser = Parser {
            vm,
            text,
            position: 0,
            values: List::with_capacity(vm, 16),
            keys: List::with_capacity(vm, 8),
            predictions: vm.extension(),
            unescaped: StringBuilder::default(),
            records,
        };
        let value = parser.value(Key::index(0), Place::default())?;
        parser.skip_space();
        if parser.position < text.len() {
            return Err(parser.error_at("Unexpected non-whitespace character after JSON"));
        }
        Ok(value)
    })
}

struct Parser<'a, U> {
    vm: &'a Vm,
    text: &'a [U],
    position: usize,
    /// The contents of the arrays and objects that are open.
    values: List,
    keys: List<Key>,
    predictions: Gc<Managed<Predictions>>,
    /// The last string that had an escape.
    unescaped: StringBuilder,
    records: Option<&'a mut Records>,
}

impl<'a, U: Unit> Parser<'a, U> {
    /// The next unit if it is ASCII, and otherwise a byte that is not. Zero at the end.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text.get(self.position).map_or(0, |&unit| Into::<u16>::into(unit).min(0xff) as u8)
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        // Not `+= usize::from(found)`: Rust 1.95 loses that increment in the release profile.
        if found {
            self.position += 1;
        }
        found
    }

    #[inline(always)]
    fn skip_space(&mut self) {
        while matches!(self.peek(), b' ' | b'\n' | b'\r' | b'\t') {
            self.position += 1;
        }
    }

    #[inline(always)]
    fn eat_token(&mut self, byte: u8) -> bool {
        self.eat(byte) || {
            self.skip_space();
            self.eat(byte)
        }
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8, complaint: &str) -> Completion<()> {
        if self.eat_token(byte) { Ok(()) } else { Err(self.error(complaint)) }
    }

    #[cold]
    fn error(&self, complaint: &str) -> Thrown {
        self.error_at(&format!("{complaint} in JSON"))
    }

    #[cold]
    fn error_at(&self, complaint: &str) -> Thrown {
        let position = self.position.min(self.text.len());
        let lines = self.text[..position].split(|&unit| unit == U::from(b'\n'));
        let (line, column) = lines.fold((0, 0), |(line, _), text| (line + 1, text.len() + 1));
        self.vm.syntax_error(format_args!("{complaint} at position {position} (line {line} column {column})"))
    }

    #[cold]
    fn unexpected(&self) -> Thrown {
        match self.text.get(self.position..=self.position) {
            Some(unit) => self.error(&format!("Unexpected token '{}'", U::chars(unit))),
            None => self.vm.syntax_error("Unexpected end of JSON input"),
        }
    }

    /// Parses the value of the property or element `key`.
    #[inline(always)]
    fn value(&mut self, key: Key, place: Place) -> Completion {
        self.skip_space();
        let record = self.records.as_mut().map(|records| records.open(key, self.position));
        let value = match self.peek() {
            b'"' => {
                self.position += 1;
                let plain = self.string()?;
                self.vm.string_from(plain.unwrap_or_else(|| self.unescaped.chars())).into()
            }
            b'-' | b'0'..=b'9' => self.number()?,
            b'{' => self.object(place)?,
            b'[' => self.array(place)?,
            b't' => self.word(b"true", Value::TRUE)?,
            b'f' => self.word(b"false", Value::FALSE)?,
            _ => self.word(b"null", Value::NULL)?,
        };
        if let Some((records, record)) = self.records.as_mut().zip(record) {
            records.close(record, value, self.position);
        }
        Ok(value)
    }

    #[inline(always)]
    fn word(&mut self, word: &[u8], value: Value) -> Completion {
        if word.iter().all(|&letter| self.eat(letter)) { Ok(value) } else { Err(self.unexpected()) }
    }

    /// Skips one or more digits, and adds them to the end of `digits`, which may wrap.
    #[inline(always)]
    fn digits(&mut self, digits: &mut u64, complaint: &str) -> Completion<usize> {
        let start = self.position;
        while let digit @ b'0'..=b'9' = self.peek() {
            *digits = digits.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.position += 1;
        }
        if self.position == start { Err(self.error(complaint)) } else { Ok(self.position - start) }
    }

    fn number(&mut self) -> Completion {
        /// With this many digits, both they and the power of ten are exact, so one division rounds correctly.
        const EXACT_DIGITS: usize = 15;
        let (start, mut digits) = (self.position, 0);
        let is_negative = self.eat(b'-');
        let whole = if self.eat(b'0') { 1 } else { self.digits(&mut digits, "No number after minus sign")? };
        let fraction =
            if self.eat(b'.') { self.digits(&mut digits, "Unterminated fractional number")? } else { 0 };
        if self.eat(b'e') || self.eat(b'E') {
            _ = self.eat(b'+') || self.eat(b'-');
            self.digits(&mut digits, "Exponent part is missing a number")?;
        } else if fraction == 0 && !is_negative && whole <= EXACT_DIGITS {
            return Ok(digits.into());
        } else if whole + fraction <= EXACT_DIGITS {
            let magnitude = digits as f64 / 10u64.pow(fraction as u32) as f64;
            return Ok(Value::number(if is_negative { -magnitude } else { magnitude }));
        }
        Ok(Value::number(parse_number(U::chars(&self.text[start..self.position]))))
    }

    #[inline(always)]
    fn plain_run(&mut self) -> Chars<'a> {
        let rest = U::chars(&self.text[self.position..]);
        let length = plain_length(rest);
        self.position += length;
        rest.slice(0..length)
    }

    /// Reads on from an opening quote. It gives `None` if the characters are in `unescaped`.
    #[inline(always)]
    fn string(&mut self) -> Completion<Option<Chars<'a>>> {
        let run = self.plain_run();
        if self.eat(b'"') { Ok(Some(run)) } else { self.unescape(run).map(|()| None) }
    }

    #[inline(never)]
    fn unescape(&mut self, first_run: Chars) -> Completion<()> {
        self.unescaped.truncate(0);
        self.unescaped.push_chars(first_run);
        while !self.eat(b'"') {
            self.vm.poll()?;
            let unit = match self.text.get(self.position).map(|&unit| Into::<u16>::into(unit)) {
                None => return Err(self.error("Unterminated string")),
                Some(..0x20) => return Err(self.error("Bad control character in string literal")),
                Some(0x5c) => self.escape()?,
                Some(surrogate) => surrogate,
            };
            self.position += 1;
            let run = self.plain_run();
            self.unescaped.push_unit(unit);
            self.unescaped.push_chars(run);
        }
        Ok(())
    }

    /// Moves from a backslash to the last character of its escape.
    fn escape(&mut self) -> Completion<u16> {
        self.position += 1;
        Ok(match self.peek() {
            itself @ (b'"' | b'\\' | b'/') => itself.into(),
            b'b' => 8,
            b't' => 9,
            b'n' => 10,
            b'f' => 12,
            b'r' => 13,
            b'u' => (0..4).try_fold(0, |unit, _| {
                self.position += 1;
                let digit =
                    char::from(self.peek()).to_digit(16).ok_or_else(|| self.error("Bad Unicode escape"))?;
                Ok(unit << 4 | digit as u16)
            })?,
            _ => return Err(self.error("Bad escaped character")),
        })
    }

    /// Lends the values from `base` on, and then drops them from the stack.
    #[inline(always)]
    fn take_values<R>(&self, base: usize, build: impl FnOnce(&[Value]) -> R) -> R {
        let values: SmallVec<[Value; 16]> =
            (base..self.values.len()).map(|index| self.values.at(index)).collect();
        let built = build(&values);
        self.values.truncate(base);
        built
    }

    #[inline(never)]
    fn array(&mut self, place: Place) -> Completion {
        self.position += 1;
        let base = self.values.len();
        if !self.eat_token(b']') {
            for index in 0.. {
                self.vm.poll()?;
                let element = self.value(Key::index(index), place)?;
                self.values.push(element);
                if !self.eat_token(b',') {
                    break;
                }
            }
            self.expect(b']', "Expected ',' or ']' after array element")?;
        }
        Ok(self.take_values(base, |values| self.vm.new_array(values).into()))
    }

    /// Reads a key and its colon. Comparing the text with `guess` saves hashing it.
    #[inline(always)]
    fn key(&mut self, guess: Option<Key>) -> Completion<Key> {
        self.expect(b'"', "Expected double-quoted property name")?;
        let key = match (self.string()?, guess) {
            (Some(name), Some(guess)) if guess.as_string().is_some_and(|guess| guess.chars() == name) => {
                guess
            }
            (Some(name), _) => self.vm.key_from(name),
            (None, _) => self.vm.key_from(self.unescaped.chars()),
        };
        self.expect(b':', "Expected ':' after property name")?;
        Ok(key)
    }

    #[inline(never)]
    fn object(&mut self, place: Place) -> Completion {
        let vm = self.vm;
        self.position += 1;
        if self.eat_token(b'}') {
            return Ok(vm.new_object().into());
        }
        let (value_base, key_base) = (self.values.len(), self.keys.len());
        let predict = |parser: &Self, place| {
            parser.predictions.get(vm, place).map(|shape| (shape, shape.enumerable_keys(vm)))
        };
        let mut prediction = predict(self, place);
        let (mut count, mut hits) = (0, 0);
        loop {
            vm.poll()?;
            let key = self.key(prediction.and_then(|(_, keys)| keys.get(count)))?;
            let is_hit = |prediction: Option<(Shape, List<Key>)>| {
                prediction.is_some_and(|(_, keys)| keys.get(count) == Some(key))
            };
            if count == 0 && !is_hit(prediction) {
                prediction = predict(self, place.starting_with(key));
            }
            hits += usize::from(is_hit(prediction));
            count += 1;
            self.keys.push(key);
            let value = self.value(key, Place::under(key))?;
            self.values.push(value);
            if !self.eat_token(b',') {
                break;
            }
        }
        self.expect(b'}', "Expected ',' or '}' after property value")?;
        let keys = self.keys;
        let object = self.take_values(value_base, |values| match prediction {
            Some((shape, predicted)) if hits == count && predicted.len() == count => {
                Ok(Object::with_shape(vm, shape, values))
            }
            _ => {
                let object = build_object(
                    vm,
                    count,
                    (key_base..).zip(values).map(|(index, &value)| (keys.at(index), value)),
                )?;
                if object.shape().is_plain() {
                    self.predictions.set(place, object.shape());
                    self.predictions.set(place.starting_with(keys.at(key_base)), object.shape());
                }
                Ok(object)
            }
        })?;
        keys.truncate(key_base);
        Ok(object.into())
    }
}
