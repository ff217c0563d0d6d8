//! Long-running programs, each of which stresses another part of an interpreter. Each reads its
//! arguments and writes one answer. `inputs/intcode-*.txt` are these, assembled.

/// The `n`th Fibonacci number by plain recursion: calls, returns and stack frames.
pub const FIBONACCI: &str = "
        base end
        in   {1}
        add  done 0 {0}
        jnz  1 fib
done:   out  {1}
        halt
fib:    base 3                  ; {-3} return address, {-2} argument and result
        lt   {-2} 2 [t]
        jnz  [t] return
        add  {-2} -1 {1}
        add  0 second {0}
        jz   0 fib
second: mul  {1} 1 {-1}
        add  {-2} -2 {1}
        mul  1 sum {0}
        jnz  1 fib
sum:    add  {1} {-1} {-2}
return: base -3
        jz   0 {0}
t:      data 0
";

/// The number of primes below `n`, by a sieve: patched addresses and a large array.
pub const PRIMES: &str = "
        in   [n]
next:   add  [p] 1 [p]
        lt   [p] [n] [t]
        jz   [t] done
        add  end [p] [test+1]
test:   jnz  [0] next
        add  [count] 1 [count]
        mul  [p] [p] [k]
cross:  lt   [k] [n] [t]
        jz   [t] next
        add  end [k] [mark+3]
mark:   add  1 0 [0]
        add  [k] [p] [k]
        jz   0 cross
done:   out  [count]
        halt
n:      data 0
p:      data 1
k:      data 0
t:      data 0
count:  data 0
";

/// `n` rounds of a hash whose instruction changes between a sum and a product on every round,
/// with a counter at a far address: a hard case for decoding ahead.
pub const RESTLESS: &str = "
        in   [n]
round:  mul  [step] -1 [t]
        add  [t] 2003 [step]    ; 1001 and 1002 take turns
step:   add  [x] 1 [x]
        add  [x] [1000000000000] [x]
        add  [1000000000000] 1 [1000000000000]
        add  [n] -1 [n]
        jnz  [n] round
        out  [x]
        halt
n:      data 0
t:      data 0
x:      data 0
";
