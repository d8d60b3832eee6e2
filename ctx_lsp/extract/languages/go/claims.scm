(const_spec value: (_)) @claim.constant
(var_spec value: (_)) @claim.variable
(assignment_statement operator: "=") @claim.assignment
(argument_list) @claim.arguments
(literal_value) @claim.record
(field_declaration tag: (_) @claim.annotation)
