[M2] (lifegen 1.0.0)
#R B3/S23
#C Name: Acorn
#C Author: Charles Corderman, 1971
#C Seven cells that grow to 633 over 5,206 generations.
.**.*.**$...**.*$.....*$
$$$$$$$...***$
$$$$$**$.*$**$
$$$$$..****.*$.*.*.**$*$
...*$...*.*$....**$
4 1 0 0 0
4 0 0 0 2
4 0 0 4 3
4 0 5 0 0
5 7 8 9 6
