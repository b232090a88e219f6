# A shop's support agent, for cases_selection.py. Model-written.
# params: a list is an enum, and a trailing ? makes a parameter optional.
# job: the same job in other words, for seeding faults. says: a request that stands for a person's case.
get_order: {description: Get the status and contents of an order., params: {order_id: string}, job: check what someone bought and how far along the purchase is, says: "What is in order A-1001 and what is its status?"}
list_orders: {description: List the customer's recent orders., params: {"status?": [open, shipped, delivered]}, job: show purchase history, says: Show me my recent orders.}
cancel_order: {description: Cancel an order that has not shipped., params: {order_id: string, reason: [mistake, too_slow, cheaper_elsewhere]}, job: call off a purchase before dispatch, says: "Cancel order A-1001, it was a mistake."}
change_order_address: {description: Change the delivery address of an order., params: {order_id: string, address: string}, job: send a purchase to a different street, says: Deliver order A-1001 to my new address instead.}
track_shipment: {description: Track a shipment with the carrier., params: {tracking_number: string}, job: find out where a parcel is, says: "Where is my shipment? Tracking is T-1001."}
report_lost_parcel: {description: Report a parcel as lost in transit., params: {tracking_number: string}, job: deal with packages that never arrived, says: My parcel T-1001 seems lost.}
schedule_pickup: {description: Schedule a courier pickup., params: {date: string, slot: [morning, afternoon, evening]}, job: have a driver collect a box, says: Send a courier to pick it up in the morning.}
start_return: {description: Start a return and email a prepaid label., params: {order_id: string, item_id: string}, job: send goods back, says: I want to return an item and need a label.}
exchange_item: {description: Exchange an item for another size or color., params: {item_id: string, size: [small, medium, large]}, job: swap clothes that do not fit, says: "Can I exchange this for a small size?"}
issue_refund: {description: Refund money to the original payment method., params: {order_id: string, amount: number}, job: give people their money back, says: Please refund the 42 dollars.}
grant_credit: {description: Grant store credit for a future purchase., params: {amount: number}, job: compensate with a balance to spend later, says: Store credit is fine for me.}
get_invoice: {description: Get the invoice for a purchase., params: {order_id: string, "format?": [pdf, html]}, job: provide receipts and bills, says: I need the invoice for my accountant.}
update_card: {description: Update the credit card on file., params: {card_id: string}, job: switch how someone pays, says: "My card expired, put the new one on file."}
dispute_charge: {description: Dispute a charge that the customer does not recognize., params: {charge_id: string}, job: contest suspicious billing, says: I do not recognize this charge.}
apply_coupon: {description: Apply a discount coupon to the cart., params: {coupon_code: string}, job: use promo codes, says: Use my coupon SPRING20.}
get_gift_card_balance: {description: Get the remaining balance of a gift card., params: {gift_card_id: string}, job: tell how much is left on a voucher, says: "How much is left on my gift card?"}
get_points: {description: Get the customer's loyalty points., params: {}, job: show rewards earned so far, says: "How many loyalty points do I have?"}
redeem_points: {description: Redeem loyalty points for a reward., params: {points: integer}, job: spend earned rewards, says: Redeem 500 points for a reward.}
search_products: {description: Search the product catalog., params: {query: string, "sort?": [price, rating, newest]}, job: find things that the shop sells, says: Search your catalog for desk lamps.}
check_stock: {description: Check whether a product is in stock., params: {product_id: string}, job: tell if goods are available, says: "Is this lamp in stock?"}
write_review: {description: Post a review and a star rating., params: {product_id: string, rating: integer}, job: publish opinions about goods, says: I want to leave a five star review.}
file_warranty_claim: {description: File a warranty claim for a broken device., params: {serial_number: string}, job: get faulty electronics repaired, says: My device broke and it is under warranty.}
find_store: {description: Find the nearest store and its opening hours., params: {city: string}, job: locate a branch nearby, says: "When does your nearest store open?"}
get_plan: {description: Get the customer's subscription plan and renewal date., params: {}, job: explain the current membership, says: "When does my subscription renew?"}
change_plan: {description: Upgrade or downgrade the subscription., params: {plan: [basic, plus, family]}, job: move to a different membership tier, says: Upgrade me to basic.}
pause_plan: {description: Pause the subscription for some months., params: {months: integer}, job: put a membership on hold, says: Pause my subscription for two months.}
reset_password: {description: Send a link to reset the password., params: {email: string}, job: help people who cannot log in, says: I forgot my password.}
delete_account: {description: Delete the account and all personal data., params: {}, job: erase a profile for good, says: Delete my account and my data.}
set_notifications: {description: Set how the customer receives notifications., params: {channel: [email, sms, none]}, job: manage alerts and newsletters, says: Send my notifications by email.}
transfer_to_human: {description: Transfer the conversation to a human agent., params: {}, job: get a real person on the line, says: Let me talk to a human.}
