(assignment_statement (variable_list . name: (identifier) .)) @claim.variable
(assignment_statement (variable_list . name: (dot_index_expression) .)) @claim.assignment
(arguments) @claim.arguments
(table_constructor) @claim.record
(binary_expression "or") @claim.fallback
