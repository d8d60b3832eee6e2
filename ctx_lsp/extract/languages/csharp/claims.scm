[(variable_declarator "=") (property_declaration value: (_))] @claim.variable
(assignment_expression operator: ["=" "??="]) @claim.assignment
(parameter "=") @claim.parameter
(argument name: (_)) @claim.argument
(argument_list) @claim.arguments
[(binary_expression operator: "??") (conditional_expression)] @claim.fallback
(attribute (attribute_argument_list)) @claim.annotation
