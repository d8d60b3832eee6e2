(variable_declarator name: (identifier) value: (_)) @claim.variable
(assignment_expression) @claim.assignment
(augmented_assignment_expression operator: ["??=" "||="]) @claim.assignment
[(assignment_pattern) (object_assignment_pattern)] @claim.parameter
(arguments) @claim.arguments
(object) @claim.record
[(binary_expression operator: ["||" "??"]) (ternary_expression)] @claim.fallback
