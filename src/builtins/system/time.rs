//! The clock and the calendar.

use std::time::{Duration, Instant, SystemTime};

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use crate::builtins::io::stream::{Destination, text_of};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::stream::Streams;
use crate::term::{Cell, View};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("get_time(-Stamp)", "Stamp is the number of seconds since the start of 1970, as a float.", |m| {
        let [stamp] = m.args();
        m.unify(stamp, stamp_of(SystemTime::now()))
    }),
    Builtin::new("sleep(+Seconds)", "Waits for Seconds, which may be a fraction.", |m| {
        const NAP: f64 = 0.01;
        let [seconds] = m.args();
        let (seconds, start) = (seconds_of(m, seconds)?, Instant::now());
        m.streams.flush(Streams::OUTPUT)?;
        loop {
            let left = seconds - start.elapsed().as_secs_f64();
            if left <= 0.0 || left.is_nan() {
                return Ok(true);
            }
            std::thread::sleep(Duration::from_secs_f64(left.min(NAP)));
            m.poll()?;
        }
    }),
    Builtin::new(
        "stamp_date_time(+Stamp, -Date, +Zone)",
        "Date is the date/9 term for Stamp in Zone: `local`, 'UTC', or seconds west of Greenwich.",
        |m| {
            let [stamp, date, zone] = m.args();
            if zone.is_var() {
                m.unify(zone, "local")?;
            }
            let time = instant(seconds_of(m, stamp)?)?.to_zoned_datetime(zone_of(m, zone)?);
            let info = time.time_zone().to_offset_info(time.timestamp());
            let (name, summer) = match m.heap.atom_name(zone) {
                Some("local") => (info.abbreviation(), if info.dst().is_dst() { "true" } else { "false" }),
                name => (name.unwrap_or("-"), "-"),
            };
            let whole = [time.year(), time.month().into(), time.day().into(), time.hour().into(), time.minute().into()];
            let mut fields: Vec<Datum> = whole.map(|field| i64::from(field).into()).into();
            let seconds = f64::from(time.second()) + seconds_of(m, stamp)?.rem_euclid(1.0);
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
            let time = time_of_date(m, date)?.timestamp();
            m.unify(stamp, time.as_duration().as_secs_f64())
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
            let [out, format, time, _] = m.args();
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
    Error::representation("time").with_message("years run from -9999 to 9999")
}

fn instant(stamp: f64) -> Result<Timestamp> {
    SignedDuration::try_from_secs_f64(stamp).and_then(Timestamp::from_duration).map_err(out_of_range)
}

fn zone_of(m: &Machine, zone: Cell) -> Result<TimeZone> {
    match m.heap.atom_name(zone) {
        Some("local") => Ok(TimeZone::system()),
        Some("UTC") => Ok(TimeZone::UTC),
        Some(_) => Err(Error::domain("timezone", zone).at(zone)),
        None => {
            let east = i32::try_from(m.heap.int(zone)?.saturating_neg()).map_err(out_of_range)?;
            Offset::from_seconds(east).map(TimeZone::fixed).map_err(out_of_range)
        }
    }
}

/// Unbound fields have their least value, and an unbound offset means local time.
fn time_of_date(m: &Machine, date: Cell) -> Result<ZonedDateTime> {
    let zero = Cell::small(0);
    let ([year, month, day, hour, minute, second], zone) = if let Some([year, month, day]) =
        m.heap.args_named(date, "date")
    {
        ([year, month, day, zero, zero, zero], TimeZone::system())
    } else if let Some([year, month, day, hour, minute, second, offset, name, _]) = m.heap.args_named(date, "date") {
        let zone = match (offset.is_var() || offset.is_atom(), m.heap.atom_name(name)) {
            (false, _) => zone_of(m, offset)?,
            (true, Some("UTC")) => TimeZone::UTC,
            (true, _) => TimeZone::system(),
        };
        ([year, month, day, hour, minute, second], zone)
    } else {
        return Err(m.heap.expected("date", date));
    };
    let field = |cell, least: i64| Ok::<_, Error>(m.heap.int_or_var(cell)?.unwrap_or(least).saturating_sub(least));
    let year = i16::try_from(m.heap.int(year)?).map_err(out_of_range)?;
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
    build().map_err(out_of_range)
}

fn format_time(m: &mut Machine, out: Cell, format: Cell, time: Cell) -> Result<bool> {
    let destination = Destination::of(m, out)?;
    let zone_name = m.heap.args_named::<9>(time, "date").and_then(|fields| m.heap.atom_name(fields[7]));
    let zone_name = zone_name.filter(|name| *name != "-");
    let time = if time.is_compound() {
        time_of_date(m, time)?
    } else {
        instant(seconds_of(m, time)?)?.to_zoned_datetime(TimeZone::system())
    };
    let (format, mut text) = (text_of(m, format)?, String::new());
    let mut rest = format.as_str();
    while let Some((plain, after)) = rest.split_once('%') {
        let flags = after.find(|c: char| !c.is_ascii_digit() && !":EO-_^".contains(c)).unwrap_or(after.len());
        let (flags, mut tail) = (&after[..flags], after[flags..].chars());
        text += plain;
        text += &match (tail.next(), zone_name) {
            (Some('Z'), Some(name)) => name.to_owned(),
            (letter, _) => letter
                .and_then(|letter| expand_directive(&time, flags, letter))
                .ok_or_else(|| Error::existence("format", format!("%{}", String::from_iter(letter))))?,
        };
        rest = tail.as_str();
    }
    destination.deliver(m, &(text + rest))
}

fn expand_directive(time: &ZonedDateTime, flags: &str, letter: char) -> Option<String> {
    let directive = match letter {
        'f' => {
            let digits = flags.parse().unwrap_or(6).min(9);
            let unit = 10_i32.pow(9 - digits);
            let rounded = ((time.subsec_nanosecond() + unit / 2) / unit).min(999_999_999 / unit);
            return Some(format!("{rounded:0width$}", width = digits as usize));
        }
        'c' | '+' => "%a %b %e %H:%M:%S %Y".to_owned(),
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
