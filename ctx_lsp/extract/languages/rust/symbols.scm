[(line_comment) (block_comment)] @comment
(attribute_item) @lead
((attribute_item) @test_mark (#match? @test_mark "^#\\[\\s*(cfg\\s*\\(\\s*(all\\s*\\(\\s*)?test\\b|(\\w+::)*(rs)?test\\b)"))

(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @type
(union_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(impl_item type: (_) @name) @extension
(mod_item name: (_) @name body: (_)) @module
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @variable
(field_declaration name: (_) @name) @field
(enum_variant name: (_) @name) @enum_member
(macro_definition name: (_) @name) @macro

(use_declaration argument: [(identifier) (scoped_identifier)] @import)
(use_declaration argument: (use_as_clause path: (_) @import))
(use_declaration argument: [(scoped_use_list path: (_) @import) (use_wildcard (_) @import)] @imported)
(extern_crate_declaration name: (_) @import)
(mod_item name: (_) @import !body) @submodule
