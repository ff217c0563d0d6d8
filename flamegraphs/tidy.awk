# Makes folded stacks readable. It keeps the functions of leastway and of the crates that it calls,
# under short names, and the system function at the top of a stack. It drops those of the standard
# library, and those that only pass a call on. All of the kernel's frames become one box on their
# caller. Time in a dropped frame counts towards its caller.
{
    samples = $NF
    sub(/ [0-9]+$/, "")
    depth = split($0, frames, ";")
    stack = previous = kernel = ""
    for (i = 2; i <= depth; i++) {
        name = frames[i]
        if (name ~ /_\[k\]$/) {
            if (name ~ /page_fault|mem_abort/) kernel = "OS kernel: page faults"
            else if (kernel == "") kernel = "OS kernel"
            continue
        }
        is_rust = name ~ /::/
        if (!is_rust && i < depth) continue
        if (name ~ /^[<&*]*(mut )?(std|core|alloc|hashbrown|rayon|rayon_core|fearless_simd|bytemuck)::/) continue
        if (name ~ / as (std|core|alloc|fearless_simd)::/ && name !~ /^<[a-z_0-9]+::/) continue
        if (name ~ /\{\{closure\}\}|\{closure#[0-9]+\}$|^leastway::(cli::)?main$/) continue
        sub(/ as .*>::/, "::", name)
        sub(/<impl /, "", name)
        gsub(/<[^<>]*>|[<>]/, "", name)
        parts = split(name, path, "::")
        # Another crate's function is known by its crate.
        crate = parts > 2 && path[1] != "leastway" ? path[1] "::" : ""
        if (parts > 1) name = crate path[parts - 1] "::" path[parts]
        if (name != previous) stack = stack (stack == "" ? "" : ";") name
        previous = name
    }
    print (stack == "" ? "start and exit" : stack) (kernel == "" ? "" : ";" kernel), samples
}
