/* This folder is compiled into each library that reads JSON. The build defines TWJ_OWNER as a
 * different prefix for each, so that a program can link every object of two static libraries.
 * Every function here that is not static needs a line below. */
#ifndef TW_JSON_NAMES_H
#define TW_JSON_NAMES_H

#define TWJ_JOIN(owner, name) owner##_json_##name
#define TWJ_EXPAND(owner, name) TWJ_JOIN(owner, name)
#define TWJ_OWN(name) TWJ_EXPAND(TWJ_OWNER, name)

#define twj_character_size TWJ_OWN(character_size)
#define twj_decimal_to_real TWJ_OWN(decimal_to_real)
#define twj_explain TWJ_OWN(explain)
#define twj_format_real TWJ_OWN(format_real)
#define twj_is_utf8 TWJ_OWN(is_utf8)
#define twj_is_word TWJ_OWN(is_word)
#define twj_item TWJ_OWN(item)
#define twj_item_token TWJ_OWN(item_token)
#define twj_line_and_column TWJ_OWN(line_and_column)
#define twj_locate TWJ_OWN(locate)
#define twj_make_printable TWJ_OWN(make_printable)
#define twj_member TWJ_OWN(member)
#define twj_multiply_decimal TWJ_OWN(multiply_decimal)
#define twj_next TWJ_OWN(next)
#define twj_parse TWJ_OWN(parse)
#define twj_refuse TWJ_OWN(refuse)
#define twj_round_decimal TWJ_OWN(round_decimal)
#define twj_scalar_text TWJ_OWN(scalar_text)
#define twj_scan_decimal TWJ_OWN(scan_decimal)
#define twj_skip_mark TWJ_OWN(skip_mark)
#define twj_token_at TWJ_OWN(token_at)

#endif
