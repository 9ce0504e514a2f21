"""Who may do what. Every operation has a row: its scope, what each signed-in caller gets, and a sound request.

A new route needs a row here. `$name` stands for one of the things in world.py.
"""

from typing import NamedTuple

from tests.access.world import EMAIL, PBN, TOURNAMENT, USERNAME
from tests.support.accounts import REDIRECT
from tests.support.api import PASSWORD
from tests.support.social import AVATAR

OK, NOT_FOUND, FORBIDDEN, NOT_SEATED = "ok", "not_found", "forbidden", "not_seated"
READ, PLAY, ORGANISE, ACCOUNT, NO_TOKEN = "read", "play", "organise", "account", None
ANY_TOKEN, NO_DEAD_TOKEN, SERVER = "any token", "no dead token", "a server's token"


class Who(NamedTuple):
    """The owner made each table and is to move, organises each tournament, and has the apps and the webhooks."""

    outsider: str
    spectator: str
    other_organiser: str
    seated: str
    owner: str = OK


ANYONE = Who(OK, OK, OK, OK)
OWNER = Who(NOT_FOUND, NOT_FOUND, NOT_FOUND, NOT_FOUND)
WATCHERS = Who(NOT_FOUND, OK, NOT_FOUND, OK)
SEATED = Who(NOT_FOUND, NOT_SEATED, NOT_FOUND, OK)
MAKER = SEATED._replace(seated=FORBIDDEN)
MOVER = SEATED._replace(seated="not_your_turn")
ITS_ORGANISER = Who(FORBIDDEN, FORBIDDEN, FORBIDDEN, FORBIDDEN)
ANY_ORGANISER = ITS_ORGANISER._replace(other_organiser=OK)

SERVER_KINDS = ("server", "other_server")
"""The server of the owner's app, and that of another app. Both ask about the tables that the first made."""
KINDS = ("nobody", "wrong_scope", "revoked", "suspended", *Who._fields, *SERVER_KINDS, "untrusted_app")
"""An untrusted app can get no server's token. The most that it can hold is the token of a player whom it made."""


class Servers(NamedTuple):
    server: str
    other_server: str


NO_SERVER, ITS_SERVER, ANY_SERVER = Servers(FORBIDDEN, FORBIDDEN), Servers(OK, NOT_FOUND), Servers(OK, OK)
NO_PLAYER = Who(*[FORBIDDEN] * 5)
PROVIDER = {"app_id": "$id_token_app", "name": "main", "issuer": "x", "audience": ["y"], "jwks_url": "$jwks_url"}


class Row:
    def __init__(self, scope, who, servers=None, /, *, app_player=None, **arguments):
        """By default a server is refused wherever a token is needed, and an app's player is an outsider."""
        self.scope, self.who, self.arguments = scope, who, arguments
        self.servers = servers or (ANY_SERVER if scope in (NO_TOKEN, NO_DEAD_TOKEN) else NO_SERVER)
        self.app_player = app_player or (FORBIDDEN if scope in (ORGANISE, ACCOUNT) else who.outsider)

    def expected(self, kind):
        return {
            "nobody": OK if self.scope in (NO_TOKEN, NO_DEAD_TOKEN) else "unauthenticated",
            "wrong_scope": FORBIDDEN if self.scope in (READ, PLAY, ORGANISE, ACCOUNT, SERVER) else OK,
            "revoked": OK if self.scope is NO_TOKEN else "unauthenticated",
            "suspended": FORBIDDEN,
            "untrusted_app": self.app_player,
            **self.who._asdict(),
            **self.servers._asdict(),
        }[kind]


ROWS = {
    # Accounts
    "create_guest": Row(NO_TOKEN, ANYONE),
    "register": Row(NO_DEAD_TOKEN, ANYONE, username="newcomer", password=PASSWORD),
    "log_in": Row(NO_TOKEN, ANYONE, username=USERNAME, password=PASSWORD),
    "verify_email": Row(NO_TOKEN, ANYONE, code="$verification_code"),
    "forgot_password": Row(NO_TOKEN, ANYONE, email=EMAIL),
    "reset_password": Row(NO_TOKEN, ANYONE, code="$reset_code", new_password=PASSWORD),
    "service": Row(NO_TOKEN, ANYONE),
    "web_push_key": Row(NO_TOKEN, ANYONE),
    "log_out": Row(ANY_TOKEN, ANYONE, ANY_SERVER),
    "me": Row(READ, ANYONE),
    "update_me": Row(ACCOUNT, ANYONE, app_player=OK, name="New name"),
    "delete_me": Row(ACCOUNT, ANYONE._replace(owner="conflict", other_organiser="conflict"), app_player=OK),
    "change_email": Row(ACCOUNT, ANYONE, email="new@example.org", password=PASSWORD),
    "resend_verification": Row(ACCOUNT, Who("conflict", "conflict", "conflict", "conflict")),
    "change_password": Row(ACCOUNT, ANYONE, password=PASSWORD, new_password=PASSWORD),
    "export_my_data": Row(ACCOUNT, ANYONE, app_player=OK),
    "my_devices": Row(ACCOUNT, ANYONE),
    "sign_out_elsewhere": Row(ACCOUNT, ANYONE),
    "revoke_device": Row(ACCOUNT, OWNER, device_id="$device"),
    "create_api_key": Row(ACCOUNT, ANYONE, name="Script", scopes=["read"]),
    "my_api_keys": Row(ACCOUNT, ANYONE),
    "revoke_api_key": Row(ACCOUNT, OWNER, key_id="$key"),
    "block_player": Row(PLAY, ANYONE, user_id="$bystander"),
    "unblock_player": Row(PLAY, ANYONE, user_id="$bystander"),
    "my_blocks": Row(READ, ANYONE),
    "report_player": Row(PLAY, ANYONE, user_id="$bystander", reason="spam"),
    "register_app": Row(ACCOUNT, ANYONE, name="App", redirect_uris=[REDIRECT]),
    "my_apps": Row(ACCOUNT, ANYONE),
    "app": Row(ACCOUNT, OWNER, app_id="$app"),
    "update_app": Row(ACCOUNT, OWNER, app_id="$app", name="Renamed"),
    "renew_app_secret": Row(ACCOUNT, OWNER, app_id="$app"),
    "delete_app": Row(ACCOUNT, OWNER, app_id="$spare_app"),
    # An app's server
    "sign_in_app_player": Row(SERVER, NO_PLAYER, ANY_SERVER, external_id="42"),
    "app_players": Row(SERVER, NO_PLAYER, ANY_SERVER),
    "app_player": Row(SERVER, NO_PLAYER, ITS_SERVER, user_id="$app_player"),
    "sign_out_app_player": Row(SERVER, NO_PLAYER, ITS_SERVER, user_id="$app_player"),
    "delete_app_player": Row(SERVER, NO_PLAYER, ITS_SERVER, user_id="$app_player"),
    "create_app_table": Row(SERVER, NO_PLAYER, Servers(OK, FORBIDDEN), variant="classic", players="$app_seats"),
    "app_tables": Row(SERVER, NO_PLAYER, ANY_SERVER),
    "abandon_app_table": Row(SERVER, NO_PLAYER, ITS_SERVER, table_id="$playing"),
    # Identities
    "put_identity_provider": Row(ACCOUNT, OWNER, **PROVIDER),
    "set_identity_provider": Row(ACCOUNT, OWNER, **PROVIDER),
    "identity_providers": Row(ACCOUNT, OWNER, app_id="$id_token_app"),
    "delete_identity_provider": Row(ACCOUNT, OWNER, app_id="$id_token_app", name="main"),
    "sign_in_with_id_token": Row(NO_TOKEN, ANYONE, client_id="$id_token_client", id_token="$linked_id_token"),
    "link_identity": Row(ACCOUNT, ANYONE, client_id="$id_token_client", id_token="$new_id_token"),
    "my_identities": Row(ACCOUNT, ANYONE, app_player=OK),
    "unlink_identity": Row(ACCOUNT, OWNER, app_player=NOT_FOUND, identity_id="$identity"),
    # Tables
    "variants": Row(NO_TOKEN, ANYONE),
    "create_table": Row(PLAY, ANYONE, variant="classic"),
    "my_tables": Row(READ, ANYONE),
    "table": Row(READ, WATCHERS, ITS_SERVER, id="$playing"),
    "scored_hand": Row(READ, WATCHERS, ITS_SERVER, table_id="$finished", number=1),
    "join_table": Row(PLAY, WATCHERS, table_id="$waiting"),
    "add_bots": Row(PLAY, MAKER, table_id="$waiting"),
    "leave_table": Row(PLAY, SEATED, table_id="$waiting"),
    "change_seat": Row(PLAY, SEATED, table_id="$waiting", seat="W"),
    "remove_player": Row(PLAY, MAKER, table_id="$full", seat="W"),
    "start_game": Row(PLAY, MAKER, table_id="$full"),
    "take_action": Row(PLAY, MOVER, table_id="$playing", action={"type": "play", "card": "SA"}),
    "play_card": Row(PLAY, MOVER, table_id="$playing", card="SA"),
    "make_bid": Row(PLAY, MOVER, table_id="$bidding", bid="pass"),
    "concede_game": Row(PLAY, SEATED, table_id="$playing"),
    "set_bot_delay": Row(PLAY, MAKER, table_id="$playing", bot_delay_ms=0),
    "resume_seat": Row(PLAY, SEATED, table_id="$playing"),
    "hint": Row(READ, MOVER, table_id="$playing"),
    "hand_review": Row(READ, WATCHERS, table_id="$finished", number=1),
    # Live
    "events": Row(READ, WATCHERS, ITS_SERVER, table_id="$playing"),
    "poll_events": Row(READ, WATCHERS, ITS_SERVER, table_id="$playing"),
    "table_stream": Row(READ, WATCHERS, ITS_SERVER, table_id="$playing"),
    "table_presence": Row(READ, WATCHERS, ITS_SERVER, table_id="$playing"),
    "table_chat": Row(READ, WATCHERS, ITS_SERVER, table_id="$waiting"),
    "send_chat": Row(PLAY, SEATED, table_id="$waiting", text="Good evening"),
    "my_stream": Row(READ, ANYONE),
    "my_notices": Row(READ, ANYONE),
    "create_stream_ticket": Row(READ, ANYONE),
    # Lobby
    "public_tables": Row(READ, ANYONE),
    "connected_players": Row(READ, ANYONE),
    "queue_sizes": Row(READ, ANYONE),
    "invite_link": Row(READ, SEATED, table_id="$waiting"),
    "table_by_code": Row(READ, ANYONE, code="$invite_code"),
    "join_by_code": Row(PLAY, ANYONE, code="$invite_code"),
    "invite_player": Row(PLAY, SEATED, table_id="$waiting", username="$bystander_username"),
    "table_invitations": Row(READ, SEATED, table_id="$waiting"),
    "my_invitations": Row(READ, ANYONE),
    "invitation": Row(READ, OWNER, invitation_id="$invitation"),
    "accept_invitation": Row(PLAY, OWNER, invitation_id="$invitation"),
    "dismiss_invitation": Row(PLAY, ANYONE, invitation_id="$invitation"),
    "rematch": Row(PLAY, SEATED, table_id="$finished"),
    "enter_queue": Row(PLAY, ANYONE, variant="classic"),
    "join_pair": Row(PLAY, ANYONE, pair_code="$pair_code"),
    "my_queue_entry": Row(READ, OWNER),
    "leave_queue": Row(PLAY, ANYONE),
    # Profiles, friends and private data
    "player_profile": Row(READ, ANYONE, ANY_SERVER, user_id="$bystander"),
    "player_profiles": Row(READ, ANYONE, ANY_SERVER, ids="$bystander"),
    "set_my_avatar": Row(ACCOUNT, ANYONE, app_player=OK, url=AVATAR),
    "delete_my_avatar": Row(ACCOUNT, ANYONE, app_player=OK),
    "my_recent_players": Row(READ, ANYONE),
    "add_friend": Row(PLAY, ANYONE, user_id="$stranger"),
    "remove_friend": Row(PLAY, ANYONE, user_id="$stranger"),
    "my_friends": Row(READ, ANYONE),
    "my_friend_requests": Row(READ, ANYONE),
    "my_data": Row(READ, ANYONE),
    "my_data_item": Row(READ, OWNER, key="settings"),
    "set_my_data_item": Row(PLAY, ANYONE, key="settings", value={}),
    "delete_my_data_item": Row(PLAY, ANYONE, key="settings"),
    "player_data": Row(SERVER, NO_PLAYER, ITS_SERVER, user_id="$app_player"),
    "player_data_item": Row(SERVER, NO_PLAYER, ITS_SERVER, user_id="$app_player", key="settings"),
    "set_player_data_item": Row(SERVER, NO_PLAYER, ITS_SERVER, user_id="$app_player", key="settings", value={}),
    "delete_player_data_item": Row(SERVER, NO_PLAYER, ITS_SERVER, user_id="$app_player", key="settings"),
    # Ratings
    "leaderboard": Row(READ, ANYONE, ANY_SERVER, variant="classic"),
    "my_statistics": Row(READ, ANYONE),
    "player_statistics": Row(READ, ANYONE, ANY_SERVER, user_id="$bystander"),
    "rating_history": Row(READ, ANYONE, ANY_SERVER, user_id="$bystander", variant="classic"),
    # The daily deal, of which only the owner has finished a board
    "daily_deal": Row(READ, ANYONE, variant="classic"),
    "start_daily_board": Row(PLAY, ANYONE, variant="classic", number=2),
    "daily_results": Row(READ, OWNER, variant="classic", number=1),
    "daily_hand": Row(READ, OWNER, result_id="$daily_result"),
    "daily_standings": Row(READ, ANYONE, ANY_SERVER, variant="classic"),
    "daily_streak": Row(READ, ANYONE, ANY_SERVER, user_id="$bystander"),
    # Webhooks and push
    "create_webhook": Row(PLAY, ANYONE, url="https://receiver.example/"),
    "my_webhooks": Row(READ, ANYONE),
    "webhook": Row(READ, OWNER, webhook_id="$webhook"),
    "update_webhook": Row(PLAY, OWNER, webhook_id="$webhook", label="Renamed"),
    "delete_webhook": Row(PLAY, OWNER, webhook_id="$webhook"),
    "ping_webhook": Row(PLAY, OWNER, webhook_id="$webhook"),
    "rotate_webhook_secret": Row(PLAY, OWNER, webhook_id="$webhook"),
    "webhook_deliveries": Row(READ, OWNER, webhook_id="$webhook"),
    "redeliver": Row(PLAY, OWNER, webhook_id="$webhook", delivery_id="$delivery"),
    "push_credentials": Row(ACCOUNT, OWNER, app_id="$app"),
    "set_fcm_credentials": Row(ACCOUNT, OWNER, app_id="$app", service_account="$service_account"),
    "set_apns_credentials": Row(
        ACCOUNT, OWNER, app_id="$app", team_id="A" * 10, key_id="B" * 10, bundle_id="a.b", private_key="$apns_key"
    ),
    "set_web_push_credentials": Row(ACCOUNT, OWNER, app_id="$app", subject="mailto:a@push.example"),
    "delete_push_credentials": Row(ACCOUNT, OWNER, app_id="$app", provider="apns"),
    "register_push_device": Row(PLAY, ANYONE, app_player=FORBIDDEN, provider="apns", app_id="$app", token="cd" * 32),
    "my_push_devices": Row(READ, ANYONE),
    "delete_push_device": Row(PLAY, OWNER, device_id="$push_device"),
    "ping_push_device": Row(PLAY, OWNER, device_id="$push_device"),
    "push_deliveries": Row(READ, OWNER, device_id="$push_device"),
    # Tournaments
    "parse_deals": Row(READ, ANYONE, file=PBN),
    "tournaments": Row(READ, ANYONE, ANY_SERVER),
    "tournament": Row(READ, ANYONE, ANY_SERVER, id="$scored_tournament"),
    "tournament_entries": Row(READ, ANYONE, ANY_SERVER, tournament_id="$scored_tournament"),
    "tournament_rounds": Row(READ, ANYONE, ANY_SERVER, tournament_id="$scored_tournament"),
    "tournament_round": Row(READ, ANYONE, ANY_SERVER, tournament_id="$scored_tournament", number=1),
    "tournament_standings": Row(READ, ANYONE, ANY_SERVER, tournament_id="$scored_tournament"),
    "tournament_prizes": Row(READ, ANYONE, ANY_SERVER, tournament_id="$scored_tournament"),
    "tournament_bracket": Row(READ, ANYONE, ANY_SERVER, tournament_id="$scored_tournament"),
    "tournament_boards": Row(READ, ANYONE, ANY_SERVER, tournament_id="$scored_tournament"),
    "enter_tournament": Row(PLAY, ANYONE, tournament_id="$open_tournament"),
    "leave_tournament": Row(PLAY, ANYONE, tournament_id="$open_tournament"),
    "create_tournament": Row(ORGANISE, ANY_ORGANISER, tournament=TOURNAMENT),
    "change_tournament": Row(ORGANISE, ITS_ORGANISER, id="$open_tournament", settings={"name": "Renamed"}),
    "add_tournament_entrants": Row(ORGANISE, ITS_ORGANISER, tournament_id="$open_tournament", bots=1),
    "start_tournament_round": Row(ORGANISE, ITS_ORGANISER, tournament_id="$ready_tournament", number=1),
    "record_tournament_results": Row(
        ORGANISE, ITS_ORGANISER, tournament_id="$begun_tournament", number=1, sheets="$sheets"
    ),
    "finish_tournament": Row(ORGANISE, ITS_ORGANISER, tournament_id="$scored_tournament"),
    "tournament_log": Row(ORGANISE, ITS_ORGANISER, tournament_id="$scored_tournament"),
    "remove_tournament_entrant": Row(ORGANISE, ITS_ORGANISER, tournament_id="$ready_tournament", entry_id="gone"),
    "withdraw_tournament_entry": Row(ORGANISE, ITS_ORGANISER, tournament_id="$begun_tournament", entry_number=1),
    "admit_tournament_entry": Row(ORGANISE, ITS_ORGANISER, tournament_id="$begun_tournament", entry_number=1),
    "substitute_tournament_player": Row(
        ORGANISE, ITS_ORGANISER, tournament_id="$begun_tournament", entry_number=1, position=0, name="Example"
    ),
    "set_tournament_penalty": Row(
        ORGANISE, ITS_ORGANISER, tournament_id="$begun_tournament", entry_number=1, total=1, reason="Revoke"
    ),
    "give_tournament_bye": Row(ORGANISE, ITS_ORGANISER, tournament_id="$ready_tournament", number=1, entry_number=1),
    "remove_tournament_bye": Row(ORGANISE, ITS_ORGANISER, tournament_id="$ready_tournament", number=1, entry_number=1),
    "award_tournament_match": Row(
        ORGANISE, ITS_ORGANISER, tournament_id="$begun_tournament", number=1, table_number=1, winner="NS", reason="Late"
    ),
    "remove_tournament_result": Row(
        ORGANISE, ITS_ORGANISER, tournament_id="$scored_tournament", number=1, table_number=1, reason="Wrong table"
    ),
    "keep_tournament_seat": Row(
        ORGANISE, ITS_ORGANISER, tournament_id="$ready_tournament", entry_number=1, table_number=1
    ),
    "swap_tournament_entries": Row(
        ORGANISE, ITS_ORGANISER, tournament_id="$begun_tournament", number=1, entry_number=1, other_number=2
    ),
    # Clubs
    "create_club": Row(ORGANISE, ANY_ORGANISER, club={"name": "Example club"}),
    "my_clubs": Row(READ, ANYONE),
    "club": Row(READ, ANYONE, ANY_SERVER, id="$club"),
    "change_club": Row(ORGANISE, ITS_ORGANISER, id="$club", settings={"name": "Renamed"}),
    "delete_club": Row(ORGANISE, ITS_ORGANISER, id="$club"),
    "club_members": Row(READ, ANYONE, ANY_SERVER, club_id="$club"),
    "add_club_members": Row(ORGANISE, ITS_ORGANISER, club_id="$club", members=[{"name": "Eva"}]),
    "member": Row(READ, ANYONE, ANY_SERVER, id="$member"),
    "member_results": Row(READ, ANYONE, ANY_SERVER, member_id="$member"),
    "change_member": Row(ORGANISE, ITS_ORGANISER, id="$member", changes={"category": "Juniors"}),
    "merge_members": Row(ORGANISE, ITS_ORGANISER, member_id="$member", other_id="$other_member"),
    "erase_member": Row(ORGANISE, ITS_ORGANISER, id="$member"),
    "club_seasons": Row(READ, ANYONE, ANY_SERVER, club_id="$club"),
    "create_season": Row(ORGANISE, ITS_ORGANISER, club_id="$club", season={"name": "Spring"}),
    "season": Row(READ, ANYONE, ANY_SERVER, id="$season"),
    "change_season": Row(ORGANISE, ITS_ORGANISER, id="$season", settings={"name": "Renamed"}),
    "delete_season": Row(ORGANISE, ITS_ORGANISER, id="$season"),
    "league_table": Row(READ, ANYONE, ANY_SERVER, season_id="$season"),
    "season_evenings": Row(READ, ANYONE, ANY_SERVER, season_id="$season"),
    "club_evenings": Row(READ, ANYONE, ANY_SERVER, club_id="$club"),
    "add_club_evening": Row(ORGANISE, ITS_ORGANISER, club_id="$club", tournament_id="$scored_tournament"),
    "evening": Row(READ, ANYONE, ANY_SERVER, id="$evening"),
    "evening_results": Row(READ, ANYONE, ANY_SERVER, evening_id="$evening"),
    "change_evening": Row(ORGANISE, ITS_ORGANISER, id="$evening", counts=False),
    "remove_evening": Row(ORGANISE, ITS_ORGANISER, id="$evening"),
    "add_evening_attendees": Row(ORGANISE, ITS_ORGANISER, evening_id="$coming_evening", attendees="$attendees"),
}

SUBSCRIPTIONS = dict.fromkeys(("tableEvents", "tableMessages", "tableUpdated"), "table_stream")
SUBSCRIPTIONS["myMessages"] = "my_stream"
"""The row that each must obey."""

# What is not an operation, by its URL's name. All of the admin is for staff.
OPEN_PAGES = {
    *("graphql", "api-docs", "api-schema", "home", "play", "room:index", "room:live", "admin:login"),
    *("slips:table", "first-organiser", "set_language", "manifest", "service-worker"),
    *(f"clubs:{name}" for name in ("club", "season", "export", "member", "evening")),
    *(f"oauth2_provider:{name}" for name in ("authorize", "token", "revoke-token", "oauth-server-metadata")),
    *(f"oauth2_provider:{name}" for name in ("openid-configuration", "keys")),
    *(f"accounts:{name}" for name in ("login", "logout", "register")),
    *(f"accounts:{name}" for name in ("forgot-password", "reset-password", "verify-email")),
}
LOGGED_IN_PAGES = {
    f"accounts:{name}"
    for name in ("account", "name", "email", "resend-verification", "password", "revoke", "export", "delete")
}
ORGANISER_PAGES = {f"slips:{name}" for name in ("confirm", "switch", "replace-codes")}
"""In the admin, though not in its namespace."""
