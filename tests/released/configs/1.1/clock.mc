[M2] (lifegen 1.1.0)
#R WireWorld
#C Name: WireWorld clock
#C Author: Brian Silverman (rule)
#C An electron goes round a loop, and sends a copy down the wire on each lap.
1 0 0 2 1
1 0 0 0 3
1 0 0 3 3
1 3 0 0 3
1 2 1 0 0
1 3 3 0 0
2 0 0 1 0
2 0 0 2 3
2 4 3 0 0
2 3 6 0 0
2 5 6 0 0
2 6 6 0 0
3 0 0 8 7
3 9 10 0 0
3 11 12 0 0
3 12 12 0 0
4 0 0 13 0
4 15 0 0 0
4 14 16 0 0
5 0 0 17 0
5 19 18 0 0
6 0 20 0 21
