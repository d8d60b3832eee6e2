(assignment left: (identifier) right: (_)) @claim.variable
(assignment left: (attribute) right: (_)) @claim.assignment
; `timeout = 30` under `if timeout is None`
(if_statement consequence: (block . (expression_statement (assignment left: (identifier) right: (_)) @claim.assignment)))
[(default_parameter) (typed_default_parameter)] @claim.parameter
(keyword_argument value: [(integer) (float) (binary_operator)]) @claim.argument
(argument_list) @claim.arguments
(dictionary) @claim.record
[(boolean_operator operator: "or") (conditional_expression)] @claim.fallback
