% First-year coursework: it defines its own versions of library predicates.
append([],L,L).
append([H|T],L,[H|R]):-append(T,L,R).
member(X,[X|_]).
member(X,[_|T]):-member(X,T).
delete(X,[X|T],T).
delete(X,[H|T],[H|R]):-delete(X,T,R).
permutation([],[]).
permutation(L,[H|T]):-delete(H,L,R),permutation(R,T).
last(X,[X]).
last(X,[_|T]):-last(X,T).
sum_list([],0).
sum_list([H|T],S):-sum_list(T,R),S=H+R.

safe([]).
safe([Q|Qs]):-noattack(Q,Qs,1),safe(Qs).
noattack(_,[],_).
noattack(Q,[R|Rs],D):-Q-R=\=D,R-Q=\=D,E is D+1,noattack(Q,Rs,E).
queens(N,Qs):-numlist(1,N,L),permutation(L,Qs),safe(Qs).

move(s(A,B),s(4,B)):-A<4.
move(s(A,B),s(A,3)):-B<3.
move(s(A,B),s(0,B)):-A>0.
move(s(A,B),s(A,0)):-B>0.
move(s(A,B),s(C,D)):-M is min(A,3-B),M>0,C is A-M,D is B+M.
move(s(A,B),s(C,D)):-M is min(B,4-A),M>0,C is A+M,D is B-M.
bfs([[s(2,B)|P]|_],[s(2,B)|P]):-!.
bfs([[S|P]|Ps],R):-findall([N,S|P],(move(S,N),not(member(N,[S|P]))),Ns),append(Ps,Ns,Qs),bfs(Qs,R).

puzzle([S,E,N,D]+[M,O,R,E]=[M,O,N,E,Y]):-
	M=1,select(D,[0,2,3,4,5,6,7,8,9],A),select(E,A,B),
	Y is (D+E) mod 10,select(Y,B,C),select(N,C,F),select(R,F,G),select(O,G,H),select(S,H,_),
	1000*S+100*E+10*N+D+1000*M+100*O+10*R+E=:=10000*M+1000*O+100*N+10*E+Y.

fact(0,1):-!.
fact(N,F):-M is N-1,fact(M,G),F is N*G.

go:-bagof(Q,queens(6,Q),Qs),write(Qs),nl,
	bfs([[s(0,0)]],P),reverse(P,R),write(R),nl,last(X,R),write(X),nl,
	puzzle(Z),write(Z),nl,
	sum_list([1,2,3],S),V is S,write(S=V),nl,
	sumlist([1,2,3],W),aggregate_all(r(sum(I)),member(I,[4,5]),T),write(W/T),nl,
	fact(25,F),write(F),nl,Avg is 7/2,Whole is 8/2,Root is sqrt(2),write([Avg,Whole,Root]),nl,
	flatten([a,[b,[c]],"d"],Flat),print(Flat),nl.
