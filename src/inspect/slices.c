#include "inspect/slices.h"

enum {
    MOST_TERMS = 128,
    SLICE_COST = 256 /* of starting one, in combinations */
};

bool twi_is_handle_variable(const char *name, tkw_entity *entity)
{
    return *name == 'e' && twi_scan_handle(name + 1, entity) && entity->generation;
}

tkw_search *twi_compile_search(twi_request *request, tkw_world *world, const char *text,
                               const char *group_by)
{
    tkw_error error;
    const tkw_search_desc desc = {
        .text = text, .group_by = group_by, .disabled_too = true, .local_too = true};
    tkw_search *search = tkw_search_new_with(world, &desc, &error);
    if (!search) return twi_refuse_for(request, error.status, &error), NULL;
    const char *names[TKW_MAX_VARIABLES];
    const size_t count = tkw_search_variables(search, names, TKW_MAX_VARIABLES);
    for (size_t i = 0; i < count && !request->status; i++) {
        tkw_entity entity;
        if (twi_is_handle_variable(names[i], &entity) &&
            twi_read_entity(request, world, names[i] + 1, strlen(names[i] + 1), &entity))
            (void)tkw_search_bind(search, names[i], entity);
    }
    if (!request->status) return search;
    tkw_search_free(search);
    return NULL;
}

typedef struct term {
    const char *text;
    size_t length;
    uint32_t variables; /* a bit for each of the whole search's that is not bound */
} term;

typedef struct strand {
    tkw_search *search;   /* the terms that have no other strand's variables */
    const char *variable; /* its first. NULL for a term that has only wildcards */
    size_t size;
} strand;

typedef struct slicer {
    tkw_world *world;
    tkw_search *search;
    const char *names[TKW_MAX_VARIABLES];
    uint32_t joined[TKW_MAX_VARIABLES]; /* for each variable, all those of its strand */
    term terms[MOST_TERMS];
    strand strands[MOST_TERMS + TKW_MAX_VARIABLES]; /* the largest comes first */
    size_t name_count, term_count, strand_count, slices_left;
    void (*visit)(void *user);
    void *user;
} slicer;

/* How far it is to the first of `stops` that is outside all brackets and quotes, or to the end. */
static size_t span_before(const char *text, size_t length, const char *stops)
{
    size_t at = 0;
    int depth = 0;
    for (bool quoted = false; at < length; at++) {
        if (quoted && text[at] == '\\')
            at++;
        else if (text[at] == '"')
            quoted = !quoted;
        else if (!quoted && !depth && strchr(stops, text[at]))
            break;
        else if (!quoted)
            depth += (strchr("({", text[at]) != NULL) - (strchr(")}", text[at]) != NULL);
    }
    return TW_MIN(at, length);
}

/* NULL if that piece of the search does not stand by itself. */
static tkw_search *compile_piece(const slicer *work, twi_text *text, const char *group_by)
{
    twi_request unused = {0};
    tkw_search *search =
        text->failed ? NULL : twi_compile_search(&unused, work->world, text->at, group_by);
    twi_drop_reply(&unused);
    twi_release(text);
    return search;
}

static uint32_t variables_in(const slicer *work, const char *text, size_t length)
{
    twi_text piece = {0};
    twi_append(&piece, text, length);
    tkw_search *search = compile_piece(work, &piece, NULL);
    const char *names[TKW_MAX_VARIABLES];
    const size_t count = search ? tkw_search_variables(search, names, TKW_MAX_VARIABLES) : 0;
    uint32_t variables = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < work->name_count; j++)
            if (strcmp(names[i], work->names[j]) == 0 && work->joined[j])
                variables |= (uint32_t)1 << j;
    tkw_search_free(search);
    return variables;
}

/* A comparison only tests the combinations, and so does a negated alternative. */
static bool joins(term whole)
{
    return span_before(whole.text, whole.length, "<>=!") == whole.length;
}

static void join(slicer *work, uint32_t variables)
{
    uint32_t all = variables;
    for (size_t i = 0; i < work->name_count; i++)
        if (variables >> i & 1) all |= work->joined[i];
    for (size_t i = 0; i < work->name_count; i++)
        if (all >> i & 1) work->joined[i] = all;
}

/* A term under ! joins nothing, and is passed over. */
static void read_terms(slicer *work, const char *text)
{
    while (*(text += strspn(text, ", \t\r\n")) && work->term_count < MOST_TERMS) {
        term next = {text, span_before(text, strlen(text), ","), 0};
        text += next.length;
        if (*next.text == '!') continue;
        next.variables = variables_in(work, next.text, next.length);
        work->terms[work->term_count++] = next;
        if (joins(next)) join(work, next.variables);
    }
}

static void add_strand(slicer *work, twi_text *text, const char *variable)
{
    tkw_search *search = compile_piece(work, text, variable);
    if (search) work->strands[work->strand_count++] = (strand){search, variable, 0};
}

static void add_strand_of(slicer *work, size_t variable)
{
    twi_text text = {0};
    for (const term *at = work->terms; at < work->terms + work->term_count; at++) {
        if (!at->variables || at->variables & ~work->joined[variable]) continue;
        if (text.size) twi_append_string(&text, ",");
        twi_append(&text, at->text, at->length);
    }
    const char *name = work->names[variable];
    const char *const any_entity[] = {"$", name, " == $", name};
    for (size_t i = text.size ? TW_LENGTH(any_entity) : 0; i < TW_LENGTH(any_entity); i++)
        twi_append_string(&text, any_entity[i]);
    add_strand(work, &text, name);
}

static void find_strands(slicer *work, const char *text)
{
    work->name_count = tkw_search_variables(work->search, work->names, TKW_MAX_VARIABLES);
    tkw_entity unused;
    for (size_t i = 0; i < work->name_count; i++)
        if (!twi_is_handle_variable(work->names[i], &unused)) work->joined[i] = (uint32_t)1 << i;
    read_terms(work, text);
    for (size_t i = 0; i < work->name_count; i++)
        if (work->joined[i] && !(work->joined[i] & (((uint32_t)1 << i) - 1)))
            add_strand_of(work, i);
    for (const term *at = work->terms; at < work->terms + work->term_count; at++) {
        if (at->variables) continue;
        twi_text piece = {0};
        twi_append(&piece, at->text, at->length);
        add_strand(work, &piece, NULL);
    }
}

/* Counts each strand's solutions, and puts the largest first. */
static bool needs_slicing(slicer *work)
{
    double combinations = 1;
    if (work->strand_count < 2) return false;
    for (strand *at = work->strands; at < work->strands + work->strand_count; at++) {
        at->size = tkw_search_count(at->search);
        combinations *= (double)TW_MAX(at->size, 1);
        if (at->size <= work->strands->size) continue;
        const strand larger = *at;
        *at = *work->strands;
        *work->strands = larger;
    }
    return combinations > TWI_MOST_COMBINATIONS;
}

/* Binds the strands from this one on. False once a slice has been left out. */
static bool visit_from(slicer *work, const strand *at)
{
    if (at == work->strands + work->strand_count) {
        if (!work->slices_left) return false;
        work->slices_left--;
        work->visit(work->user);
        return true;
    }
    if (!at->variable) return visit_from(work, at + 1);
    tkw_entity last = {UINT32_MAX, UINT32_MAX};
    for (tkw_iter it = tkw_search_iterate(at->search); tkw_next(&it);) {
        const tkw_entity entity = tkw_variable(&it, at->variable);
        if (tkw_same(entity, last)) continue;
        (void)tkw_search_bind(work->search, at->variable, last = entity);
        if (!visit_from(work, at + 1)) return false;
    }
    return true;
}

static bool visit_first_slices(slicer *work, twi_request *request)
{
    for (const strand *at = work->strands + 1; at < work->strands + work->strand_count; at++) {
        if (!at->size) return true;
        if (!at->variable && at->size > 1)
            return twi_refuse(request, 400,
                              "the search has too many combinations; write a "
                              "variable in place of each *");
    }
    work->slices_left = 1 + TWI_MOST_COMBINATIONS / (work->strands->size + SLICE_COST);
    return visit_from(work, work->strands + 1);
}

bool twi_visit_slices(twi_request *request, tkw_world *world, tkw_search *search, const char *text,
                      void (*visit)(void *user), void *user)
{
    slicer work = {.world = world, .search = search, .visit = visit, .user = user};
    find_strands(&work, text);
    const bool sliced = needs_slicing(&work);
    if (visit && !sliced) visit(user);
    const bool whole = !sliced || (visit && visit_first_slices(&work, request));
    for (size_t i = 0; i < work.strand_count; i++)
        tkw_search_free(work.strands[i].search);
    return whole;
}
