/* Sending the host's world to the guests that need it, while the rest play on. */
#include "net/host.h"

/* Each upload holds a save. The window bounds what waits in the transport. */
enum { MOST_UPLOADS = 4, WINDOW = 128 << 10 };

/* A save holds up the host's steps, so the next one waits for a time that goes by its size. */
enum { SAVED_EACH_SECOND = 32 << 20 };

static void begin_upload(tkw_session *session, twn_guest *guest)
{
    twn_host *host = session->state;
    twn_upload *upload = &guest->upload;
    const uint32_t step = upload->step && twn_snapshot_at(session, upload->step)
                              ? upload->step
                              : session->timeline.step;
    const tkw_snapshot *snapshot = twn_snapshot_at(session, step);
    *upload = (twn_upload){.progressed = session->now};
    tkw_error error;
    const tkw_snapshot_save_desc to = {.buffer = &upload->save, .allocator = *session->allocator};
    if (tkw_snapshot_save(snapshot, &to, &error)) {
        twn_dismiss(session, guest, TKW_ENDING_FAILED, "the host cannot send its world: %.500s",
                    error.message);
        return;
    }
    host->next_save = session->now + (tkw_time)upload->save.size * (TKW_SECOND / SAVED_EACH_SECOND);
    if (!guest->follows) guest->confirmed = guest->checked = guest->repaired = step;
    guest->follows = true;
    twn_message out = twn_begin(TWN_WORLD);
    twn_put(&out, step, 4);
    twn_put(&out, upload->save.size, 4);
    twn_put(&out, tkw_snapshot_hash(snapshot), 8);
    twn_send(session, guest->connection, &out, true);
}

/* One begins in each update at most, as a save takes time. The guest that came first goes first. */
void twn_serve_uploads(tkw_session *session)
{
    twn_host *host = session->state;
    twn_guest *next = NULL;
    int running = 0;
    TWN_FOR_GUESTS (guest, host) {
        running += guest->upload.save.size > 0;
        if (guest->upload.wanted && (!next || guest->came < next->came)) next = guest;
    }
    if (next && running < MOST_UPLOADS && session->now >= host->next_save)
        begin_upload(session, next);
    TWN_FOR_GUESTS (guest, host) {
        twn_upload *upload = &guest->upload;
        while (upload->sent < upload->save.size && upload->sent - upload->received < WINDOW)
            upload->sent += twn_send_piece(session, guest->connection, upload->save.bytes,
                                           upload->save.size, upload->sent);
    }
}

void twn_hear_received(tkw_session *session, twn_guest *guest, twn_reader *in)
{
    twn_upload *upload = &guest->upload;
    const uint32_t received = twn_take_u32(in);
    in->failed |= received <= upload->received || received > upload->sent;
    if (in->failed) return;
    upload->received = received;
    upload->progressed = session->now;
    if (received < upload->save.size) return;
    tkw_buffer_free(&upload->save);
    *upload = (twn_upload){0};
}
