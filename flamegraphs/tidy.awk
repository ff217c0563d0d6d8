# Makes folded stacks readable. It keeps the library's own functions under short names, and the
# system function at the top of a stack. All of the kernel's frames become one box on their caller.
# Time in a dropped frame counts towards its caller.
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
        is_library = name ~ /^<?leastway::/ && name !~ /^<?leastway::cli::|\{\{closure\}\}/
        is_system = i == depth && name !~ /::/
        if (!is_library && !is_system) continue
        sub(/ as .*>::/, "::", name)
        sub(/<impl /, "", name)
        gsub(/<[^<>]*>|[<>]/, "", name)
        parts = split(name, path, "::")
        if (parts > 1) name = path[parts - 1] "::" path[parts]
        if (name != previous) stack = stack (stack == "" ? "" : ";") name
        previous = name
    }
    print (stack == "" ? "command line" : stack) (kernel == "" ? "" : ";" kernel), samples
}
