(comment) @comment

(function_definition declarator: (_) @name) @declarator
(declaration declarator: (_) @name) @declarator
(field_declaration declarator: (_) @name) @declarator
(type_definition declarator: (_) @name) @declarator
(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type
(enumerator name: (identifier) @name) @enum_member
(preproc_def name: (identifier) @name) @macro
(preproc_function_def name: (identifier) @name) @macro

(preproc_include path: [(string_literal) (system_lib_string)] @import)
