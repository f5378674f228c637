-- The Go driver supplies SQLite's math functions, so it must agree here with the hosts that have SQLite's own.
CREATE VIEW derived AS SELECT ln(10) AS a, sqrt(2) AS b, exp(1) AS c, atan2(1, -1) AS d;
SELECT * FROM derived;
--> 2.302585092994046|1.4142135623730951|2.718281828459045|2.356194490192345
SELECT ln(0), ln(-1), sqrt(-1), acos(2), ln(NULL), sqrt('a'), sqrt(x'34'), sqrt('nan'), sqrt(' 4 '), sqrt('1e2');
--> NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|2.0|10.0
SELECT log(1000), log10(100), log2(8), log(2, 32), log(1, 5), pow(2, 10), power(4, 0.5), mod(-7, 3), pi(), degrees(pi()), radians(90);
--> 3.0|2.0|3.0|5.0|NULL|1024.0|2.0|-1.0|3.141592653589793|180.0|1.5707963267948966
SELECT typeof(floor(3)), floor(9007199254740993), typeof(floor(3.5)), floor(-3.5), ceil(3.2), ceiling(-3.2), trunc(-3.7);
--> integer|9007199254740993|real|-4.0|4.0|-3.0|-3.0
SELECT sin(1), cos(1), tan(1), asin(0.5), acos(0.5), atan(1), sinh(1), cosh(1), tanh(1), asinh(1), acosh(2), atanh(0.5);
--> 0.8415…|0.5403…|1.5574…|0.5236…|1.0472…|0.7854…|1.1752…|1.5431…|0.7616…|0.8814…|1.317…|0.5493…
