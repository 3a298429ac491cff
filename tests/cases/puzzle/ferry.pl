% A member/2 grid with helpers: four cars queue for a ferry, each car(Driver, Colour, Load).
queue(Cars) :-
    length(Cars, 4),
    Cars = [car(ida, _, _)|_],                            % Ida is first.
    member(car(jon, green, _), Cars),                     % Jon drives the green car.
    just_before(car(_, red, _), car(_, _, bikes), Cars),  % The red car is just before the bikes.
    member(car(kay, _, hay), Cars),                       % Kay carries hay.
    just_before(car(_, _, hay), car(_, blue, _), Cars),   % The hay is just before the blue car.
    nth1(4, Cars, car(_, _, logs)),                       % The fourth car has logs.
    member(car(_, red, nets), Cars),                      % The red car has nets.
    member(car(lev, _, _), Cars),
    member(car(_, white, _), Cars).

just_before(First, Second, Cars) :- nextto(First, Second, Cars).
