from accounts import credentials, mail
from whist_service.kernel.jobs import Queue, periodic


@periodic("accounts.send_mail", seconds=30, queue=Queue.DELIVERY)
def send_mail() -> None:
    mail.send_due()


@periodic("accounts.forget_expired", seconds=600)
def forget_expired() -> None:
    credentials.delete_expired()
