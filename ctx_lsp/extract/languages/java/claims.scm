(variable_declarator value: (_)) @claim.variable
(assignment_expression operator: "=") @claim.assignment
(argument_list) @claim.arguments
(ternary_expression) @claim.fallback
(annotation) @claim.annotation
