(assignment left: (constant)) @claim.constant
(assignment left: [(instance_variable) (call)]) @claim.assignment
(operator_assignment operator: "||=") @claim.assignment
[(optional_parameter) (keyword_parameter value: (_))] @claim.parameter
(argument_list) @claim.arguments
(hash) @claim.record
[(binary operator: ["||" "or"]) (conditional)] @claim.fallback
(call method: (identifier) @_fetch block: (block body: (block_body . (_) @claim.block_default .)) (#eq? @_fetch "fetch"))
(argument_list (pair key: (hash_key_symbol) value: [(integer) (float)]) @claim.argument)
