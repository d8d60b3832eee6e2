(const_element) @claim.constant
(function_call_expression function: (name) @_define arguments: (_) @claim.constant (#eq? @_define "define"))
[(property_element default_value: (_)) (assignment_expression left: (variable_name))] @claim.variable
(assignment_expression left: [(member_access_expression) (scoped_property_access_expression)]) @claim.assignment
(augmented_assignment_expression operator: "??=") @claim.assignment
[(simple_parameter default_value: (_)) (property_promotion_parameter default_value: (_))] @claim.parameter
(argument name: (_)) @claim.argument
(function_call_expression function: (_) @_callee arguments: (_) @claim.arguments (#not-eq? @_callee "define"))
(member_call_expression arguments: (_) @claim.arguments)
(scoped_call_expression arguments: (_) @claim.arguments)
(array_creation_expression) @claim.record
(program (return_statement (array_creation_expression) @claim.returned))
[(binary_expression operator: "??") (conditional_expression)] @claim.fallback
