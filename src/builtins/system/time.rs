//! The clock and the calendar.

use std::time::SystemTime;

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use super::shell::environment_variable;
use super::waiting::wait_until;
use crate::builtins::io::stream::{Destination, flush, text_of};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::stream::Streams;
use crate::term::{Cell, View};

/// The calendar repeats after this many years, and seconds.
const CYCLE_YEARS: i64 = 400;
const CYCLE_SECONDS: f64 = 146_097.0 * 86_400.0;

/// A time in any year. jiff ends at the year 9999, so a time near or past that is moved by whole cycles.
struct Moment {
    time: ZonedDateTime,
    cycles: i64,
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("get_time(-Stamp)", "Stamp is the number of seconds since the start of 1970, as a float.", |m| {
        let [stamp] = m.args();
        m.unify(stamp, stamp_of(m.host.now()))
    }),
    Builtin::new("sleep(+Seconds)", "Waits for Seconds, which may be a fraction.", |m| {
        let seconds = seconds_of(m, m.arg(0))?;
        flush(m, Streams::OUTPUT)?;
        wait_until(m, seconds, || Ok(None::<()>)).map(|_| true)
    }),
    Builtin::new(
        "stamp_date_time(+Stamp, -Date, +Zone)",
        "Date is the date/9 term for Stamp in Zone: `local`, 'UTC', or seconds west of Greenwich.",
        |m| {
            let [stamp, date, zone] = m.args();
            if zone.is_var() {
                m.unify(zone, "local")?;
            }
            let Moment { time, cycles } = Moment::at(seconds_of(m, stamp)?, zone_of(m, zone)?)?;
            let info = time.time_zone().to_offset_info(time.timestamp());
            let (name, summer) = match m.heap.atom_name(zone) {
                Some("local") => (info.abbreviation(), if info.dst().is_dst() { "true" } else { "false" }),
                name => (name.unwrap_or("-"), "-"),
            };
            let mut fields = vec![Datum::from(i64::from(time.year()) + cycles * CYCLE_YEARS)];
            fields.extend([time.month(), time.day(), time.hour(), time.minute()].map(|field| i64::from(field).into()));
            let seconds = f64::from(time.second()) + f64::from(time.subsec_nanosecond()) / 1e9;
            fields.extend([
                seconds.into(),
                i64::from(-time.offset().seconds()).into(),
                name.to_owned().into(),
                summer.into(),
            ]);
            m.unify(date, &Datum::Compound("date", fields))
        },
    ),
    Builtin::new(
        "date_time_stamp(+Date, -Stamp)",
        "Stamp is the time of a date/9 or date/3 term, whose fields may overflow.",
        |m| {
            let [date, stamp] = m.args();
            let seconds = time_of_date(m, date)?.stamp();
            m.unify(stamp, seconds)
        },
    ),
    Builtin::new("format_time(+Out, +Format, +Time)", "Writes a stamp or a date term as C's strftime() would.", |m| {
        let [out, format, time] = m.args();
        format_time(m, out, format, time)
    }),
    Builtin::new(
        "format_time(+Out, +Format, +Time, +Locale)",
        "Like format_time/3. The only Locale is `posix`.",
        |m| {
            let [out, format, time, locale] = m.args();
            if m.heap.atoms.name(m.heap.atom(locale)?) != "posix" {
                return Err(Error::domain("locale", locale).at(locale));
            }
            format_time(m, out, format, time)
        },
    ),
];

pub fn stamp_of(time: SystemTime) -> f64 {
    time.duration_since(SystemTime::UNIX_EPOCH)
        .map_or_else(|early| -early.duration().as_secs_f64(), |since| since.as_secs_f64())
}

pub fn seconds_of(m: &Machine, seconds: Cell) -> Result<f64> {
    match m.heap.view(seconds) {
        View::Float(value) => Ok(value),
        View::Int(_) | View::Big(_) => Ok(m.heap.clamped_int(seconds)? as f64),
        View::Ratio(value) => Ok(value.to_f64().value()),
        _ => Err(m.heap.expected("float", seconds)),
    }
}

fn out_of_range<E>(_: E) -> Error {
    Error::representation("time").with_message("the date is too far away")
}

/// How many of `cycles` are taken off, to stay well within jiff's years.
fn excess_cycles(cycles: i64) -> i64 {
    cycles - cycles.clamp(-15, 15)
}

impl Moment {
    fn at(stamp: f64, zone: TimeZone) -> Result<Self> {
        if stamp.is_nan() || stamp.abs() > 1e17 {
            return Err(out_of_range(()));
        }
        let cycles = excess_cycles((stamp / CYCLE_SECONDS) as i64);
        // Rounding must not carry into the next second.
        let nanoseconds = ((stamp - stamp.floor()) * 1e9).round().min(999_999_999.0);
        let since = SignedDuration::new(stamp.floor() as i64 - cycles * CYCLE_SECONDS as i64, nanoseconds as i32);
        Ok(Self { time: Timestamp::from_duration(since).map_err(out_of_range)?.to_zoned_datetime(zone), cycles })
    }

    fn stamp(&self) -> f64 {
        self.time.timestamp().as_duration().as_secs_f64() + self.cycles as f64 * CYCLE_SECONDS
    }
}

/// The system's zone, unless the program has set `TZ`. As in C, a zone that is not known is UTC.
fn local_zone(m: &mut Machine) -> TimeZone {
    match environment_variable(m, "TZ").filter(|name| Some(name) != m.host.variable("TZ").as_ref()) {
        Some(name) => m
            .host
            .time_zone(Some(name.trim_start_matches(':')))
            .or_else(|| TimeZone::posix(&name).ok())
            .unwrap_or(TimeZone::UTC),
        None => m.host.time_zone(None).unwrap_or(TimeZone::UTC),
    }
}

fn zone_of(m: &mut Machine, zone: Cell) -> Result<TimeZone> {
    match m.heap.atom_name(zone) {
        Some("local") => Ok(local_zone(m)),
        Some("UTC") => Ok(TimeZone::UTC),
        Some(_) => Err(Error::domain("timezone", zone).at(zone)),
        None => {
            let east = i32::try_from(m.heap.int(zone)?.saturating_neg()).map_err(out_of_range)?;
            Offset::from_seconds(east).map(TimeZone::fixed).map_err(out_of_range)
        }
    }
}

/// Unbound fields have their least value, and an unbound offset means local time.
fn time_of_date(m: &mut Machine, date: Cell) -> Result<Moment> {
    let zero = Cell::small(0);
    let ([year, month, day, hour, minute, second], zone) = if let Some([year, month, day]) =
        m.heap.args_named(date, "date")
    {
        ([year, month, day, zero, zero, zero], local_zone(m))
    } else if let Some([year, month, day, hour, minute, second, offset, name, _]) = m.heap.args_named(date, "date") {
        let zone = match (offset.is_var() || offset.is_atom(), m.heap.atom_name(name)) {
            (false, _) => zone_of(m, offset)?,
            (true, Some("UTC")) => TimeZone::UTC,
            (true, _) => local_zone(m),
        };
        ([year, month, day, hour, minute, second], zone)
    } else {
        return Err(m.heap.expected("date", date));
    };
    let field = |cell, least: i64| Ok::<_, Error>(m.heap.int_or_var(cell)?.unwrap_or(least).saturating_sub(least));
    let year = i64::from(i32::try_from(m.heap.int(year)?).map_err(out_of_range)?);
    let cycles = excess_cycles(year / CYCLE_YEARS);
    let year = (year - cycles * CYCLE_YEARS) as i16;
    let (months, days) = (field(month, 1)?, field(day, 1)?);
    let second = if second.is_var() { 0.0 } else { seconds_of(m, second)? };
    let seconds = field(hour, 0)? as f64 * 3600.0 + field(minute, 0)? as f64 * 60.0 + second;
    let build = || {
        let start = DateTime::new(year, 1, 1, 0, 0, 0, 0)?.checked_add(Span::new().try_months(months)?)?;
        start
            .checked_add(Span::new().try_days(days)?)?
            .checked_add(SignedDuration::try_from_secs_f64(seconds)?)?
            .to_zoned_datetime(zone)
    };
    Ok(Moment { time: build().map_err(out_of_range)?, cycles })
}

fn format_time(m: &mut Machine, out: Cell, format: Cell, time: Cell) -> Result<bool> {
    let destination = Destination::of(m, out)?;
    let zone_name = m.heap.args_named::<9>(time, "date").and_then(|fields| m.heap.atom_name(fields[7]));
    let zone_name = zone_name.filter(|name| *name != "-").map(str::to_owned);
    let time =
        if time.is_compound() { time_of_date(m, time)? } else { Moment::at(seconds_of(m, time)?, local_zone(m))? };
    let (format, mut text) = (text_of(m, format)?, String::new());
    let mut rest = format.as_str();
    while let Some((plain, after)) = rest.split_once('%') {
        let flags = after.find(|c: char| !c.is_ascii_digit() && !":EO-_^".contains(c)).unwrap_or(after.len());
        let (flags, mut tail) = (&after[..flags], after[flags..].chars());
        text += plain;
        text += &match (tail.next(), &zone_name) {
            (Some('Z'), Some(name)) => name.clone(),
            (letter, _) => letter
                .and_then(|letter| expand_directive(&time, flags, letter))
                .ok_or_else(|| Error::existence("format", format!("%{}", String::from_iter(letter))))?,
        };
        rest = tail.as_str();
    }
    destination.deliver(m, &(text + rest))
}

fn expand_directive(moment: &Moment, flags: &str, letter: char) -> Option<String> {
    let (time, years) = (&moment.time, moment.cycles * CYCLE_YEARS);
    let year = i64::from(time.year()) + years;
    let directive = match letter {
        's' if years != 0 => moment.stamp().floor().to_string(),
        'Y' if years != 0 => year.to_string(),
        'C' if years != 0 => (year / 100).to_string(),
        'F' if years != 0 => format!("{year}-%m-%d"),
        'G' if years != 0 => (i64::from(time.date().iso_week_date().year()) + years).to_string(),
        'f' => {
            let digits = flags.parse().unwrap_or(6).min(9);
            let unit = 10_i32.pow(9 - digits);
            let rounded = ((time.subsec_nanosecond() + unit / 2) / unit).min(999_999_999 / unit);
            return Some(format!("{rounded:0width$}", width = digits as usize));
        }
        'c' | '+' => format!("%a %b %e %H:%M:%S {year}"),
        'x' => "%m/%d/%y".to_owned(),
        'X' => "%H:%M:%S".to_owned(),
        'r' => "%I:%M:%S %p".to_owned(),
        _ if "aAbBCdDeFgGhHIjklmMnpPRsStTuUVwWyYzZ%".contains(letter) => {
            format!("%{}{letter}", flags.replace(['E', 'O'], ""))
        }
        _ => return None,
    };
    jiff::fmt::strtime::format(directive, time).ok()
}
