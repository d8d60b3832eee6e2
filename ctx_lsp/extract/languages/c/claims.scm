(preproc_def value: (_)) @claim.macro
(init_declarator) @claim.variable
(assignment_expression operator: "=") @claim.assignment
(argument_list) @claim.arguments
(initializer_list) @claim.record
(conditional_expression) @claim.fallback
(translation_unit (enum_specifier !name body: (enumerator_list (enumerator value: (_)) @claim.constant)))
