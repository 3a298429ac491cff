% Parts of dates, and reading dates from text.

:- module(date, [date_time_value/3, day_of_the_week/2, day_of_the_year/2, parse_time/2, parse_time/3]).

%!  date_time_value(?Key, +Date, ?Value) is nondet.
%   Value is a part of a date/9 term, such as its year, month, day, hour, minute, second, date or time.
date_time_value(year, date(Year, _, _, _, _, _, _, _, _), Year).
date_time_value(month, date(_, Month, _, _, _, _, _, _, _), Month).
date_time_value(day, date(_, _, Day, _, _, _, _, _, _), Day).
date_time_value(hour, date(_, _, _, Hour, _, _, _, _, _), Hour).
date_time_value(minute, date(_, _, _, _, Minute, _, _, _, _), Minute).
date_time_value(second, date(_, _, _, _, _, Second, _, _, _), Second).
date_time_value(utc_offset, date(_, _, _, _, _, _, Offset, _, _), Offset).
date_time_value(time_zone, date(_, _, _, _, _, _, _, Zone, _), Zone) :- Zone \== (-).
date_time_value(daylight_saving, date(_, _, _, _, _, _, _, _, Summer), Summer) :- Summer \== (-).
date_time_value(date, date(Year, Month, Day, _, _, _, _, _, _), date(Year, Month, Day)).
date_time_value(time, date(_, _, _, Hour, Minute, Second, _, _, _), time(Hour, Minute, Second)).

%!  day_of_the_week(+Date, -Day) is det.
%   Day is the weekday of date(Year, Month, Day), from 1 for Monday to 7 for Sunday.
day_of_the_week(Date, Day) :-
    date_number('%u', Date, Day).

%!  day_of_the_year(+Date, -Day) is det.
%   Day is the place of date(Year, Month, Day) in its year, from 1.
day_of_the_year(Date, Day) :-
    date_number('%j', Date, Day).

date_number(Format, date(Year, Month, Day), Number) :-
    format_time(codes(Digits), Format, date(Year, Month, Day, 0, 0, 0, 0, -, -)),
    number_codes(Number, Digits).

%!  parse_time(+Text, -Stamp) is semidet.
%   Stamp is the time that Text gives in ISO 8601 or RFC 1123 form.
parse_time(Text, Stamp) :-
    parse_time(Text, _, Stamp).

%!  parse_time(+Text, ?Format, -Stamp) is semidet.
%   Stamp is the time that Text gives in Format, which is iso_8601 or rfc_1123.
parse_time(Text, Format, Stamp) :-
    text_to_string(Text, String),
    string_codes(String, Codes),
    phrase(date(Format, Date), Codes),
    !,
    date_time_stamp(Date, Stamp).

date(iso_8601, date(Year, Month, Day, Hour, Minute, Second, Offset, -, -)) -->
    digits(4, Year),
    day_in(Year, Month, Day),
    (   ( "T" ; " " ),
        time(Hour, Minute, Second),
        zone(Offset)
    ;   { Hour = 0, Minute = 0, Second = 0 }
    ).
date(rfc_1123, date(Year, Month, Day, Hour, Minute, Second, Offset, -, -)) -->
    ( [_, _, _], ", " ; [] ),
    ( digits(2, Day) ; digits(1, Day) ),
    " ", month(Month), " ", digits(4, Year), " ",
    time(Hour, Minute, Second),
    ( " " ; [] ),
    zone(Offset).

day_in(_, Month, Day) --> dash, digits(2, Month), dash, digits(2, Day).
day_in(_, 1, Day) --> dash, digits(3, Day).
day_in(Year, 1, Day) -->
    dash, "W", digits(2, Week),
    ( dash, digits(1, Weekday) ; { Weekday = 1 } ),
    % The fourth of January is always in the first week.
    { day_of_the_week(date(Year, 1, 4), Fourth), Day is 4 + 7 * (Week - 1) + Weekday - Fourth }.
day_in(_, Month, 1) --> "-", digits(2, Month).
day_in(_, 1, 1) --> [].

time(Hour, Minute, Second) -->
    digits(2, Hour),
    (   colon, digits(2, Minute),
        ( colon, digits(2, Whole), fraction(Whole, Second) ; { Second = 0 } )
    ;   { Minute = 0, Second = 0 }
    ).

fraction(Whole, Second) -->
    ( "." ; "," ),
    { between(1, 12, Count) },
    digits(Count, Part),
    { Second is Whole + Part / 10.0 ** Count }.
fraction(Second, Second) --> [].

zone(0) --> "Z" ; "GMT" ; "UTC" ; "UT".
zone(Offset) -->
    ( "+", { Sign = -1 } ; "-", { Sign = 1 } ),
    digits(2, Hours),
    ( colon, digits(2, Minutes) ; { Minutes = 0 } ),
    { Offset is Sign * (3600 * Hours + 60 * Minutes) }.
zone(_Local) --> [].

month(Month) -->
    [A, B, C],
    { atom_codes(Name, [A, B, C]),
      nth1(Month, ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'], Name)
    }.

dash --> "-" ; [].

colon --> ":" ; [].

digits(Count, Number, Codes, Rest) :-
    length(Digits, Count),
    append(Digits, Rest, Codes),
    maplist(between(0'0, 0'9), Digits),
    number_codes(Number, Digits).
